// Cogsim simulates models of category learning and fits them to human data.
package main

import "github.com/cogsim-go/cogsim/cmd/cli"

func main() { cli.Main() }

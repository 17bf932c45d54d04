package datafile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/xuri/excelize/v2"

	"github.com/cogsim-go/cogsim/internal/suggest"
)

// sheetGrids returns the sheet of that name, or every sheet.
func sheetGrids(data []byte, sheet string) ([]grid, error) {
	book, err := openBook(data)
	if err != nil {
		return nil, err
	}
	var grids []grid
	for _, name := range book.GetSheetList() {
		if sheet == "" || Fold(name) == Fold(sheet) {
			grids = append(grids, grid{sheet: name, open: func() rowSource { return sheetRows(book, name) }})
		}
	}
	switch {
	case len(grids) > 0:
		return grids, nil
	case sheet == "":
		return nil, fmt.Errorf(notWorkbook, "it has no sheets")
	}
	return nil, fmt.Errorf("there is no sheet %q; %s", sheet, suggest.Fix(sheet, book.GetSheetList()))
}

const notWorkbook = "this is not a readable xlsx file (%v); save it as xlsx or CSV"

func openBook(data []byte) (*excelize.File, error) {
	// The sizes are summed first, so that a refusal costs no unpacking.
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf(notWorkbook, err)
	}
	size := uint64(0)
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, MaxBytes+1); size > MaxBytes {
			return nil, fmt.Errorf("the file unpacks to more than the limit of %d MB; save the sheet as CSV", MaxBytes>>20)
		}
	}
	// With equal limits nothing goes to temporary files, so the book needs no closing.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return nil, fmt.Errorf(notWorkbook, err)
	}
	return book, nil
}

func sheetRows(book *excelize.File, sheet string) rowSource {
	rows, openErr := book.Rows(sheet)
	number := 0
	return func() ([]string, int, error) {
		if openErr != nil {
			return nil, 0, openErr
		}
		if number++; !rows.Next() {
			return nil, number, cmp.Or(rows.Error(), io.EOF)
		}
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		return cells, number, err
	}
}

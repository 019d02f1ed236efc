package text

import (
	"fmt"
	"io"
	"os"
)

// TooLong is the error for an input that is over a limit of so many megabytes.
type TooLong int

func (limit TooLong) Error() string { return fmt.Sprintf("it is over the limit of %d MB", int(limit)) }

// ReadAll returns all of r. It stops with [TooLong] once that is over so many megabytes.
func ReadAll(r io.Reader, megabytes int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(megabytes)<<20+1))
	if len(data) > megabytes<<20 {
		return nil, TooLong(megabytes)
	}
	return data, err
}

// ReadFile is [ReadAll] for a file, which may be a link to a device that never ends.
func ReadFile(path string, megabytes int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := ReadAll(file, megabytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

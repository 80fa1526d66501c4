// Package formats holds the tests of the promise that a stored file opens in every later release.
// Its list is the table in docs/model-file.md.
package formats

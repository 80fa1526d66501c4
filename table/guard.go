package table

// needsGuard reports whether a spreadsheet would run some text as a formula. The writer puts an
// apostrophe before such text, and the reader takes one off. Text that already looks guarded
// needs a guard too, or it would not read back.
func needsGuard[T string | []byte](text T) bool {
	i := 0
	for i < len(text) && (text[i] == '\'' || text[i] == ' ') {
		i++
	}
	if i == len(text) {
		return false
	}
	switch text[i] {
	case '=', '@', '\t', '\r', '\n':
		return true
	case '+', '-':
		_, isNumber := parsePlain([]byte(text[i:]), '.')
		return !isNumber
	}
	return false
}

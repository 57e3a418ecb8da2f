package cudaprobe

// SaveOptions are the options of [Report.Save].
type SaveOptions struct {
	_ growable

	// Anonymous replaces the host's and the user's name, home folders and UUIDs.
	Anonymous bool
}

// Save returns what the probe was asked and what it saw, with no verdict, as JSON that [Replay]
// reads in this release and every later one. Changing the fields has no effect on that.
func (r Report) Save(options SaveOptions) ([]byte, error) {
	text, err := r.source.save(options)
	if err != nil {
		return nil, err
	}
	return []byte(text), nil
}

// Replay applies this release's rules to the contents of a saved file, up to 256 MiB. It needs no
// GPU, opens no file, starts no process and reads no variable. A file that is damaged, or of a later
// format, gives [ErrInvalidArgument].
func Replay(saved []byte) (*Report, error) {
	return replay(saved)
}

package cudaprobe

// CompareOptions are the options of [Compare].
type CompareOptions struct {
	_ growable

	// Labels say what to call each report. By default that is its host name, or else a number.
	Labels []string
}

// Compare compares two reports or more, from probes or from [Replay]. It leaves out noise (times,
// temperatures, free memory, pids, UUIDs, names of hosts and users) unless a finding depends on it.
// Changing the reports' fields has no effect on it.
func Compare(reports []*Report, options CompareOptions) (*Comparison, error) {
	return compare(reports, options)
}

// Comparison is what differs between reports. It is plain data, with nothing to release.
type Comparison struct {
	_ growable

	Headline string // the answer in one line, for people
	OddIndex int    // of the one report that stands apart among three or more, or Unknown
	// Differences start with the verdict and the cause, then what a finding depends on. There are
	// none if the reports are alike.
	Differences []Difference

	rendered renderings
}

// Difference is something that is not the same in all the reports.
type Difference struct {
	_ growable

	Field   string  // for people, such as "CUDA_VISIBLE_DEVICES"
	Finding string  // the ID of a finding that depends on it, or empty
	Groups  []Group // at least two, the largest first
}

// Group is the reports that share one value.
type Group struct {
	_ growable

	Value         string // for people
	ReportIndices []int  // among the compared reports, ascending
}

// Render returns the comparison as text, coloured text or JSON. Changing the fields has no effect
// on that.
func (c Comparison) Render(format Format) (string, error) {
	return c.rendered.get("comparison", format)
}

// String returns the comparison in [FormatText].
func (c Comparison) String() string { return c.rendered[FormatText] }

// MarshalJSON returns the comparison in [FormatJSON]. Like a report, it only marshals.
func (c Comparison) MarshalJSON() ([]byte, error) {
	text, err := c.Render(FormatJSON)
	return []byte(text), err
}

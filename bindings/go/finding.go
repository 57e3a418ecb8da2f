package cudaprobe

// Finding is something that is wrong or worth knowing, with its evidence and its fix.
type Finding struct {
	_ growable

	ID          string // stable, such as "driver.hang"; the other strings are for people
	Severity    Severity
	Summary     string
	Evidence    []string
	Fix         string
	Action      Action
	Trial       Trial
	DeviceIndex int // in Report.Devices; Unknown if it is about no single GPU

	TrialDetail string // what the trial proved; it is also the last line of evidence
	Scope       Scope
	ScopeName   string // the GPU's ID, the process's number, or the path of the first file
	Edits       []Edit // the fix as data; none if the fix is only advice
}

// Scope is what a verdict or a finding is about.
type Scope int32

const (
	ScopeMachine Scope = 0
	ScopeGPU     Scope = 1
	ScopeProcess Scope = 2 // its variables, limits and libraries
	ScopePackage Scope = 3
	ScopeFile    Scope = 4
)

func (s Scope) String() string { return nameOf(s, "machine", "gpu", "process", "package", "file") }

// Severity is how much a finding matters.
type Severity int32

const (
	SeverityInfo    Severity = 0
	SeverityWarning Severity = 1
	SeverityError   Severity = 2
)

func (s Severity) String() string { return nameOf(s, "info", "warning", "error") }

// Action is the kind of remedy, for programs.
type Action int32

const (
	ActionNone              Action = 0
	ActionChangeEnvironment Action = 1
	ActionInstall           Action = 2
	ActionReboot            Action = 3
	ActionInspectHardware   Action = 4
	ActionRebuild           Action = 5
	ActionWait              Action = 6
	ActionConfigureSystem   Action = 7
)

func (a Action) String() string {
	return nameOf(a, "none", "change-environment", "install", "reboot", "inspect-hardware",
		"rebuild", "wait", "configure-system")
}

// Trial says whether a fix was tried, and how that went.
type Trial int32

const (
	TrialNotTried Trial = 0
	TrialPassed   Trial = 1
	TrialFailed   Trial = 2
)

func (t Trial) String() string { return nameOf(t, "not-tried", "passed", "failed") }

package cudaprobe

import (
	"context"
	"time"
)

// HealthOptions are the options of [Health].
type HealthOptions struct {
	_ growable

	Options
	// MemoryPercent is the share of the free memory to test. Zero means 95.
	MemoryPercent uint32
	// Duration makes it a burn-in of up to 24 hours. The default timeout grows by as much, and a
	// timeout or deadline that you set must be longer.
	Duration time.Duration
}

// Health tests the memory, copies and arithmetic of every selected GPU, and holds each rate against
// that GPU's own limit. A GPU that others are using is busy, and is left alone.
func Health(ctx context.Context, options HealthOptions) (*Report, error) {
	return health(ctx, options)
}

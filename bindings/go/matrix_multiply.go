package cudaprobe

import "context"

// MatrixMultiplyOptions are the options of [MatrixMultiply].
type MatrixMultiplyOptions struct {
	_ growable

	Options
	// Routes must all pass for the verdict to be usable. There is no RouteRuntime here. By default
	// cubin and ptx are tried, as far as this build has them.
	Routes Route
	// A is M × K, and B is K × N. Each is 4096 by default.
	M, N, K uint64
}

// MatrixMultiply multiplies two random FP32 matrices on every selected GPU at once, by each route.
// It checks the product against the exact one, and measures "flop_per_second".
func MatrixMultiply(ctx context.Context, options MatrixMultiplyOptions) (*Report, error) {
	return matrixMultiply(ctx, options)
}

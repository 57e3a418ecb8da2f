//go:build cgo && linux && !android && (amd64 || arm64)

package cudaprobe_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	cudaprobe "cudaprobe.invalid/cudaprobe.git/bindings/go"
)

func TestEveryStructWithExportedFieldsMayGrow(t *testing.T) {
	checked := 0
	for _, file := range must(parser.ParseDir(token.NewFileSet(), ".", nil, 0))["cudaprobe"].Files {
		ast.Inspect(file, func(node ast.Node) bool {
			spec, isType := node.(*ast.TypeSpec)
			if !isType || !spec.Name.IsExported() {
				return true
			}
			if body, isStruct := spec.Type.(*ast.StructType); isStruct && hasExportedField(body) {
				checked++
				if types.ExprString(body.Fields.List[0].Type) != "growable" {
					t.Errorf("%s does not start with _ growable", spec.Name)
				}
			}
			return true
		})
	}
	equal(t, checked > 20, true)
}

func hasExportedField(body *ast.StructType) bool {
	for _, field := range body.Fields.List {
		if len(field.Names) == 0 || field.Names[0].IsExported() {
			return true
		}
	}
	return false
}

func TestConstantsMarshalAsInTheJSONReport(t *testing.T) {
	onMachine(t, "h100", []string{"CUDA_DEVICE_ORDER=pci_bus_id"}, func(machine cudaprobe.Options) {
		report := must(cudaprobe.Doctor(background, cudaprobe.DoctorOptions{Options: machine}))
		// Keys match whatever their case, so this reads the library's JSON and the fields' alike.
		type names struct {
			Verdict  string
			Checks   []struct{ Outcome string }
			Findings []struct{ Severity, Action, Trial string }
		}
		type fields cudaprobe.Report // without its MarshalJSON
		var fromLibrary, fromFields names
		is(t, json.Unmarshal(must(json.Marshal(report)), &fromLibrary), nil)
		is(t, json.Unmarshal(must(json.Marshal(fields(*report))), &fromFields), nil)
		equal(t, fromFields, fromLibrary)
		equal(t, len(fromFields.Findings) > 0, true)
	})
}

func TestTheOtherConstantsMarshalByName(t *testing.T) {
	constants := []any{cudaprobe.RoutePTX, cudaprobe.LibraryNVML, cudaprobe.CoverageSome, cudaprobe.ActivityAPICall,
		cudaprobe.DepthFull, cudaprobe.FormatColoredText, cudaprobe.ActionNone, cudaprobe.Verdict(99)}
	equal(t, string(must(json.Marshal(constants))),
		`["ptx","nvml","some","api-call","full","colored-text","none","unrecognized (99)"]`)
}

func TestBestDeviceIsNilWithoutOne(t *testing.T) {
	devices := []cudaprobe.Device{{ID: "0"}, {ID: "1"}}
	equal(t, cudaprobe.Report{Devices: devices, BestDeviceIndex: 1}.BestDevice().ID, "1")
	equal(t, cudaprobe.Report{Devices: devices, BestDeviceIndex: cudaprobe.Unknown}.BestDevice(), nil)
	equal(t, cudaprobe.Report{}.BestDevice(), nil)
}

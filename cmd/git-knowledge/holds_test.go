package main

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/rogpeppe/go-internal/testscript"
)

// cmdHolds is `holds FILE`. The JSON on stdout must have all that the file's has; it may have more fields.
func cmdHolds(ts *testscript.TestScript, _ bool, args []string) {
	var got, want any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &got))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &want))
	ts.Check(holds("", got, want))
}

func holds(where string, got, want any) error {
	gotFields, _ := got.(map[string]any)
	gotItems, _ := got.([]any)
	if fields, ok := want.(map[string]any); ok {
		for name, value := range fields {
			if err := holds(where+"."+name, gotFields[name], value); err != nil {
				return err
			}
		}
	} else if items, ok := want.([]any); ok && len(items) == len(gotItems) {
		for i, item := range items {
			if err := holds(fmt.Sprint(where, "[", i, "]"), gotItems[i], item); err != nil {
				return err
			}
		}
	} else if !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%s is %v, want %v", where, got, want)
	}
	return nil
}

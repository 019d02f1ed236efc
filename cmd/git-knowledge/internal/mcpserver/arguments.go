package mcpserver

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lenient reads a tool's arguments as clients and models spell them, before the
// SDK holds them against its schema. What is still wrong gets the SDK's error.
func lenient(tool string, schema *jsonschema.Schema) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil && call.Params.Name == tool {
				call.Params.Arguments = respell(call.Params.Arguments, schema)
			}
			return next(ctx, method, request)
		}
	}
}

func respell(raw json.RawMessage, schema *jsonschema.Schema) json.RawMessage {
	var arguments map[string]json.RawMessage
	if json.Unmarshal(raw, &arguments) != nil {
		return raw
	}
	for name, value := range arguments {
		property := schema.Properties[name]
		blank := string(value) == `""` && !slices.Contains(schema.Required, name)
		switch {
		case string(value) == "null" || blank:
			delete(arguments, name)
		case property != nil && property.Type != "string":
			arguments[name] = unquoted(value, property.Type == "array")
		}
	}
	respelled, _ := json.Marshal(arguments) // each value is JSON
	return respelled
}

// unquoted takes a number, truth value or list out of a string, and makes a list of any other string.
func unquoted(value json.RawMessage, list bool) json.RawMessage {
	var inner string
	if json.Unmarshal(value, &inner) != nil {
		return value
	}
	isJSON := json.Valid([]byte(inner))
	switch {
	case isJSON && list == strings.HasPrefix(inner, "["):
		return json.RawMessage(inner)
	case list:
		return slices.Concat([]byte("["), value, []byte("]"))
	}
	return value
}

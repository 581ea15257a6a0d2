# Whether the input conforms to $schema[0]. It knows the part of JSON Schema that physim's uses, and
# fails on any other keyword.
def has_type($name): if $name == "integer" then type == "number" and . == floor else type == $name end;

def conforms($s):
  . as $value
  | all($s | to_entries[]; .key as $keyword | .value as $rule | $value
      | if $keyword == "$ref" then conforms($schema[0].definitions[$rule | ltrimstr("#/definitions/")])
        elif $keyword == "type" then any([$rule] | flatten[]; . as $name | $value | has_type($name))
        elif $keyword == "const" then . == $rule
        elif $keyword == "enum" then any($rule[]; . == $value)
        elif $keyword == "anyOf" then any($rule[]; . as $choice | $value | conforms($choice))
        elif $keyword == "minimum" then type != "number" or . >= $rule
        elif $keyword == "maximum" then type != "number" or . <= $rule
        elif $keyword == "pattern" then type != "string" or test($rule)
        elif $keyword == "minItems" then type != "array" or length >= $rule
        elif $keyword == "maxItems" then type != "array" or length <= $rule
        elif $keyword == "items" then type != "array" or all(.[]; conforms($rule))
        elif $keyword == "required" then type != "object" or ($rule - keys) == []
        elif $keyword == "properties" then
          type != "object" or all(to_entries[]; .key as $key | .value | conforms($rule[$key] // {}))
        elif $keyword == "additionalProperties" then
          type != "object" or all(to_entries[]; .key as $key
            | $s.properties[$key] != null or ($rule != false and (.value | conforms($rule))))
        elif $keyword == "if" then conforms(if conforms($rule) then $s["then"] else $s["else"] end)
        elif any("then", "else", "$schema", "title", "description", "definitions"; . == $keyword) then true
        else error("unknown keyword \($keyword)") end);

conforms($schema[0])

// The keys that load a published encoder. SpanBERT is cased, but comes with no tokenizer config,
// and BERT's tokenizer then lower-cases its input.
function(name) {
  model_name: name,
  [if std.findSubstr('spanbert', std.asciiLower(name)) != [] then 'tokenizer_options']:
    { do_lower_case: false },
}

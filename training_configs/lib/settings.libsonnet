// Jsonnet takes any field, so a misspelt setting would be ignored. This gives the preset back.
local distance(a, b) =
  local next(above, i) = std.foldl(
    function(row, j) row + [std.foldl(std.min, [above[j + 1], row[j]], above[j] - (if a[i] == b[j] then 1 else 0)) + 1],
    std.range(0, std.length(b) - 1),
    [i + 1],
  );
  std.foldl(next, std.range(0, std.length(a) - 1), std.range(0, std.length(b)))[std.length(b)];

local gap(name, known) =
  local own = if name == 'lr' then 'learning_rate' else std.asciiLower(name);
  local nested = std.findSubstr(own, known) + std.findSubstr(known, own) != [];
  if nested && std.length(own) > 4 then std.min(distance(own, known), 2) else distance(own, known);

function(preset)
  local known = if 'settings' in preset then preset.settings + ['settings'] else std.objectFieldsAll(preset);
  local check(checked, name) =
    local nearest = std.sort(known, function(each) gap(name, each))[0];
    local fault = 'the preset has no setting "%s"' % name;
    if gap(name, nearest) <= 3 then error '%s; the nearest is "%s"' % [fault, nearest]
    // What is far from every setting may be a field of the config's own.
    else std.trace('%s; it has %s' % [fault, std.join(', ', known)], checked);
  std.foldl(check, [name for name in std.objectFieldsAll(preset) if !std.member(known, name)], preset)

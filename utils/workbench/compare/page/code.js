// The page of a comparison by code: two columns after one pass, aligned.
const functions = items.map(item => JSON.parse(item.querySelector('script').textContent));
const distinct = list => [...new Set(list)];
const labels = distinct(functions.flatMap(f => f.columns.map(column => column.label)));
const passes = distinct(functions.flatMap(f => f.columns).map(column => column.stages)
  .sort((a, b) => b.length - a.length).flat().map(stage => stage.pass));

// A longest common subsequence, by Hirschberg's method. Gives pairs of indices.
function commonLines(a, b, aStart = 0, bStart = 0) {
  if (a.length === 0 || b.length === 0) return [];
  if (a.length === 1) return b.includes(a[0]) ? [[aStart, bStart + b.indexOf(a[0])]] : [];
  const lengths = (xs, ys) => {
    const row = new Uint32Array(ys.length + 1);
    for (const x of xs)
      for (let n = 1, diagonal = 0; n <= ys.length; n++) {
        const length = x === ys[n - 1] ? diagonal + 1 : Math.max(row[n], row[n - 1]);
        diagonal = row[n];
        row[n] = length;
      }
    return row;
  };
  const middle = a.length >> 1;
  const above = lengths(a.slice(0, middle), b);
  const below = lengths(a.slice(middle).reverse(), [...b].reverse());
  let best = 0;
  for (let n = 1; n <= b.length; n++)
    if (above[n] + below[b.length - n] > above[best] + below[b.length - best]) best = n;
  return commonLines(a.slice(0, middle), b.slice(0, best), aStart, bStart)
    .concat(commonLines(a.slice(middle), b.slice(best), aStart + middle, bStart + best));
}

// The column's last stage that is not after the pass.
function stageAt(column, pass) {
  return column.stages.findLast(stage => passes.indexOf(stage.pass) <= passes.indexOf(pass));
}

// Unless the reader chooses, each function shows its first two columns that differ.
function chooseSides(f, pass) {
  const named = key => f.columns.find(column => column.label === view().get(key));
  const left = named('left') || f.columns[0];
  const right = named('right') || f.columns.find(column => column.same_as !== left.same_as) || left;
  const stage = stageAt(right, pass);
  const before = left === right ? left.stages[Math.max(left.stages.indexOf(stage) - 1, 0)] : stageAt(left, pass);
  return [[left, before], [right, stage]].map(([column, {pass, lines}]) => {
    const gaveUp = column.gave_up && pass === column.stages.at(-1).pass;
    const when = pass === 'input' ? 'as read' : gaveUp ? `where ${pass} gave up` : `after ${pass}`;
    return {heading: `${column.label}, ${when}`, gaveUp, lines};
  });
}

function drawDiff(index, sides) {
  const {texts} = functions[index];
  const table = items[index].querySelector('table');
  const name = sides.map(side => side.heading).join();
  if (table.dataset.sides === name) return;
  table.dataset.sides = name;
  table.replaceChildren();
  const heading = table.createTHead().insertRow();
  for (const side of sides) {
    const cell = heading.appendChild(document.createElement('th'));
    cell.textContent = side.heading;
    cell.classList.toggle('failure', Boolean(side.gaveUp));
  }
  const body = table.createTBody();
  const addRow = (numbers, isMarked) => {
    const row = body.appendChild(document.createElement('tr'));
    numbers.forEach((number, side) => {
      const cell = row.insertCell();
      if (number === null) return;
      const [text, maker] = sides[side].lines[number];
      const button = cell.appendChild(document.createElement('button'));
      button.textContent = texts[text];
      button.dataset.cell = [index, side, number].join('/');
      button.describe = () => `${texts[text]}\non ${sides[side].heading}\n` +
        (maker === undefined ? 'No rule made it: it is from the input, or from a pass without rules.' : texts[maker]);
      if (isMarked) cell.className = side ? 'added' : 'removed';
    });
  };
  const keys = new Map();
  const keyOf = ([text]) => {
    const masked = texts[text].replace(/%\d+/g, '%');
    return keys.get(masked) ?? keys.set(masked, keys.size).get(masked);
  };
  const [left, right] = sides.map(side => side.lines.map(keyOf));
  let i = 0, k = 0;
  for (const [a, b] of [...commonLines(left, right), [left.length, right.length]]) {
    while (i < a || k < b) addRow([i < a ? i++ : null, k < b ? k++ : null], true);
    if (a < left.length) addRow([i++, k++], false);
  }
}

const chosenPass = () => passes.includes(view().get('pass')) ? view().get('pass') : passes.at(-1);

function draw() {
  filter(item => item.dataset.words);
  const pass = chosenPass();
  for (const key of ['left', 'right']) byId(key).value = labels.includes(view().get(key)) ? view().get(key) : '';
  byId('pass').value = pass;
  byId('back').disabled = pass === passes[0];
  byId('forth').disabled = pass === passes.at(-1);
  items.forEach((item, index) => item.hidden || drawDiff(index, chooseSides(functions[index], pass)));
  const button = document.querySelector(`[data-cell="${CSS.escape(view().get('cell') || '')}"]`);
  showRule(button, () => button.describe());
}

for (const [key, choices] of [['left', labels], ['right', labels], ['pass', passes]]) {
  if (key !== 'pass') byId(key).add(new Option(key === 'left' ? 'the first' : 'the first that differs', ''));
  for (const choice of choices) byId(key).add(new Option(choice, choice));
  byId(key).addEventListener('change', event => changeView({[key]: event.target.value, cell: ''}));
}
for (const [id, step] of [['back', -1], ['forth', 1]])
  byId(id).addEventListener('click', () => changeView({pass: passes[passes.indexOf(chosenPass()) + step], cell: ''}));

const failures = [
  ...items.filter(item => item.matches('.gave-up')).map(item => `A pass gave up on ${item.dataset.name}.`),
  ...[...document.querySelectorAll('.unread h2')].map(heading => `${heading.textContent}.`)];
byId('failures').textContent = failures.slice(0, 8).join(' ') + (failures.length > 8 ? ` And ${failures.length - 8} more.` : '');
byId('failures').hidden = failures.length === 0;
draw();

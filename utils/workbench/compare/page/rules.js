// The page of a comparison by rule. A cell is named by its opcode, its first types and its column.
const cells = new Map();
for (const row of items)
  row.querySelectorAll('button').forEach((button, column) => {
    button.dataset.cell = [row.dataset.name, row.cells[0].textContent.split(' · ')[0], column].join('/');
    cells.set(button.dataset.cell, button);
  });

function describe(button) {
  const row = button.closest('tr');
  const gpu = row.closest('table').rows[0].cells[button.parentNode.cellIndex].textContent;
  const types = row.cells[0].textContent.split(' · ');
  const more = types.length > 1 ? ` and ${types.length - 1} more` : '';
  return `${row.dataset.name} ${types[0]}${more}, on ${gpu}\n${button.title || 'no rule applies'}`;
}

function draw() {
  filter(row => `${row.cells[0].textContent} ${row.lastElementChild.textContent}`);
  const button = cells.get(view().get('cell'));
  showRule(button, () => describe(button));
}
draw();

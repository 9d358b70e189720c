// The address holds the whole view. Controls change the address, and the page is drawn from it.
'use strict';
const byId = id => document.getElementById(id);
const items = [...document.querySelectorAll('.item')];
const anyDiffers = items.some(item => item.dataset.differs === '1');
const view = () => new URLSearchParams(location.hash.slice(1));

// Typing replaces the last entry of the history; other changes add one.
function changeView(changes, replaces) {
  const next = view();
  for (const [key, value] of Object.entries(changes))
    if (value === '') next.delete(key); else next.set(key, value);
  history[replaces ? 'replaceState' : 'pushState'](null, '', `#${next}`);
  draw();
}

// Types may be written as <2 x s16>, v2f16 or v2s16. A type must match whole.
function searchTerms(text) {
  return text.toLowerCase().replace(/<\s*(\d+)\s*x\s*(\w+)\s*>/g, 'v$1$2').split(/[\s,]+/)
    .filter(Boolean).map(word => {
      const type = word.match(/^(v\d+)?([sifp])(\d+)$/);
      if (!type) return words => words.includes(word);
      const spelt = new RegExp(`\\b(${word}|${type[1] || ''}${type[2].replace(/[if]/, 's')}${type[3]})\\b`);
      return words => spelt.test(words);
    });
}

function emptyReason(search, matching) {
  if (items.length === 0) return 'There is nothing to show: nothing was compared, or nothing differs.';
  if (matching === 0) return `Nothing matches “${search}”.`;
  return 'These do not differ. Untick “differences only” to see them.';
}

function filter(wordsOf) {
  const search = view().get('search') || '';
  const only = view().has('only') ? view().get('only') === '1' : anyDiffers;
  if (byId('search').value !== search) byId('search').value = search;
  byId('only').checked = only;
  const terms = searchTerms(search);
  let matching = 0, shown = 0;
  for (const item of items) {
    item.words ??= `${item.dataset.name} ${wordsOf(item)}`.toLowerCase();
    const matches = terms.every(term => term(item.words));
    item.hidden = !matches || (only && item.dataset.differs === '0');
    matching += matches;
    shown += !item.hidden;
  }
  for (const group of document.querySelectorAll('.group'))
    group.hidden = !group.querySelector('.item:not([hidden])');
  byId('count').textContent = `${shown} of ${items.length} shown`;
  const note = shown === 0 ? emptyReason(search, matching)
    : anyDiffers ? ''
    : document.body.dataset.columns === '1' ? 'There is one GPU, so nothing differs.'
    : 'All columns agree.';
  byId('empty').textContent = note;
  byId('empty').hidden = !note;
}

// The bar goes when its button does, and the page scrolls so that it never covers that button.
let chosen = null;
function showRule(button, text) {
  const visible = button && !button.closest('[hidden]') ? button : null;
  chosen?.classList.remove('chosen');
  visible?.classList.add('chosen');
  byId('rule').hidden = !visible;
  byId('rule').textContent = visible ? text() : '';
  measure();
  if (visible !== chosen) visible?.scrollIntoView({block: 'nearest'});
  chosen = visible;
}

function measure() {
  const style = document.documentElement.style;
  style.setProperty('--nav-height', `${document.querySelector('nav').offsetHeight}px`);
  style.setProperty('--rule-height', `${byId('rule').offsetHeight}px`);
}

function followChoice(event) {
  const cell = event.target.closest('td button')?.dataset.cell;
  if (cell && cell !== view().get('cell')) changeView({cell}, true);
}

byId('search').addEventListener('input', event => changeView({search: event.target.value}, true));
byId('only').addEventListener('change', event => changeView({only: +event.target.checked}));
document.addEventListener('click', followChoice);
document.addEventListener('keyup', event =>
  event.key === 'Escape' ? changeView({cell: ''}, true) : event.key === 'Tab' && followChoice(event));
for (const name of ['hashchange', 'pageshow']) addEventListener(name, () => draw());
addEventListener('resize', measure);

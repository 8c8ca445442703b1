// Marks the answers of a practice page, and opens its replays.

const sections = [...document.querySelectorAll('section')];
const firstTries = new Map();

// "1,024", "1 024", "1024.0" and "1024 floats" are one number. Returns null for anything else.
function readNumber(text) {
  const bare = text.replace(/\u2212/g, '-').replace(/^\s*line\s*|\s*[a-z/]+\s*$/gi, '').trim();
  if (!/^[+-]?(\d+|\d{1,3}([, ]\d{3})+)(\.\d*)?$/.test(bare)) return null;
  return String(Number(bare.replace(/[, ]/g, '')));
}

// Takes lanes in any order, ranges such as "8-11", "8..11" and "8 to 11", or a mask as "0xf00".
function readLanes(text) {
  const all = [...Array(32).keys()];
  if (/^\s*0x[\da-f]{1,8}\s*$/i.test(text))
    return all.filter(lane => Number(text) >>> lane & 1).join(', ');
  const ranges = text.replace(/\s*(?:[-\u2013\u2014]|\.\.+|to)\s*/gi, '-')
    .split(/(?:lanes?|and|[\s,;.[\]{}()])+/i).filter(part => part)
    .map(part => /^\d+(-\d+)?$/.test(part) && part.split('-').map(Number));
  if (!ranges.length || ranges.some(ends => !ends || ends[0] > ends.at(-1) || ends.at(-1) > 31))
    return null;
  const isGiven = lane => ranges.some(ends => ends[0] <= lane && lane <= ends.at(-1));
  return all.filter(isGiven).join(', ');
}

function showScore() {
  const right = [...firstTries.values()].filter(isRight => isRight).length;
  document.getElementById('score').textContent =
    `${firstTries.size} of ${sections.length} answered, ${right} right at the first try`;
}

function judge(section, state, words) {
  section.className = state;
  section.querySelector('.verdict').textContent = words;
  if (state === 'unread') return;
  if (!firstTries.has(section)) firstTries.set(section, state === 'right');
  if (state !== 'wrong') section.querySelector('.solution').hidden = false;
  showScore();
}

function readField(field) {
  if (field instanceof RadioNodeList) return [field.value || null, 'Choose a kernel.'];
  if (field.matches('.lanes'))
    return [readLanes(field.value), 'Type lanes from 0 to 31, as in 0, 5, 8-11.'];
  return [readNumber(field.value), 'Type a number.'];
}

function check(section) {
  const [given, hint] = readField(section.querySelector('form').elements.answer);
  if (given === null) judge(section, 'unread', hint);
  else if (given === section.dataset.answer) judge(section, 'right', `Right: ${given}.`);
  else judge(section, 'wrong', `Not ${given}. Try again, or show the answer.`);
}

function replayPage(contents) {
  const text = document.getElementById('viewer').content.textContent;
  const page = new DOMParser().parseFromString(text, 'text/html');
  page.getElementById('contents').textContent = contents;
  return `<!DOCTYPE html>${page.documentElement.outerHTML}`;
}

// One replay is open at a time, since each has a viewer's memory.
function toggleReplay(button) {
  const open = document.querySelector('iframe'), opener = open?.previousElementSibling;
  if (open) {
    open.remove();
    opener.setAttribute('aria-expanded', false);
    opener.textContent = 'Replay it';
  }
  if (opener === button) return;
  const frame = Object.assign(document.createElement('iframe'), {
    title: 'The replay. The arrow keys step. To leave, press Escape and then Tab.',
    allowFullscreen: true,
  });
  button.after(frame);
  // With srcdoc, the viewer would take itself to be in a notebook.
  frame.contentDocument.write(replayPage(button.dataset.contents));
  frame.contentDocument.close();
  button.setAttribute('aria-expanded', true);
  button.textContent = 'Close the replay';
  frame.scrollIntoView({block: 'nearest'});
}

for (const section of sections) {
  section.querySelector('form').onsubmit = event => {
    event.preventDefault();
    check(section);
  };
  section.querySelector('.reveal').onclick =
    () => judge(section, 'shown', `The answer is ${section.dataset.answer}.`);
  section.querySelector('.replay')?.addEventListener('click', event => toggleReplay(event.target));
}
showScore();

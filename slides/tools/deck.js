// Steps through a deck. A press goes to a slide's next step, and after its last to the next slide.
const slides = [...document.querySelectorAll('.slide')], root = document.documentElement;
const help = Object.assign(document.createElement('div'), {id: 'help', hidden: true, textContent:
  '→ ← or a clicker: step  ·  Shift: whole slides  ·  Home, End  ·  f: full screen  ·  ' +
  'b: blank  ·  n: notes  ·  s: notes in a second window  ·  ?: this'});
let current = 0, step = 0, speaker;

// Returns the window of the slide's animation, if it has one. That is a page which `warpreel demo`
// exported: viz/web/page.js describes its `viewer`.
function animationOf(slide) {
  const holder = slide.querySelector('[data-animation]');
  if (holder && !holder.animation) {
    holder.animation = holder.appendChild(document.createElement('iframe')).contentWindow;
    holder.animation.document.write(holder.dataset.animation);
    holder.animation.document.close();
    holder.animation.document.head.append(document.getElementById('fonts').cloneNode(true));
  }
  return holder?.animation;
}

// A list's items, or else a table's rows, appear one by one, and then the closing paragraph.
function numberSteps(slide) {
  const parts = slide.querySelectorAll(slide.querySelector('.list') ? '.list li, .closing'
    : '.exhibit li, .exhibit tbody tr, .closing');
  parts.forEach((part, index) => part.dataset.step = index + 1);
}

function lastStep(slide) {
  const steps = [...slide.querySelectorAll('[data-step]')].map(part => +part.dataset.step);
  return Math.max(+animationOf(slide)?.document.body.dataset.steps || 0, ...steps);
}

function showNotes() {
  if (!speaker || speaker.closed) return;
  const title = slide => slide?.querySelector('h1, h2').textContent ?? 'the end';
  speaker.document.body.style.cssText = 'font: 24px/1.4 sans-serif; margin: 1.5em';
  const notes = slides[current].querySelector('.notes')?.innerHTML ?? '';
  speaker.document.body.innerHTML = `<h2></h2>${notes}<i></i>`;
  speaker.document.querySelector('h2').textContent = `${current + 1}. ${title(slides[current])}`;
  speaker.document.querySelector('body > i').textContent = `Next: ${title(slides[current + 1])}`;
}

function show(wanted, wantedStep = 0) {
  slides[current].classList.remove('current');
  const slide = slides[current = Math.max(0, Math.min(slides.length - 1, wanted))];
  slide.classList.add('current');
  const last = lastStep(slide), progress = slide.querySelector('.progress');
  step = Math.min(wantedStep, last);
  animationOf(slide)?.viewer.goTo(step);
  for (const part of slide.querySelectorAll('[data-step]'))
    part.classList.toggle('later', +part.dataset.step > step);
  if (last) progress.textContent = `${step + 1} of ${last + 1}`;
  history.replaceState(null, '', `#${current + 1}`);
  showNotes();
}

function next(event) {
  if (step < lastStep(slides[current]) && !event.shiftKey) show(current, step + 1);
  else if (current + 1 < slides.length) show(current + 1);
}

function back(event) {
  if (step > 0 && !event.shiftKey) show(current, step - 1);
  else if (current > 0) show(current - 1, event.shiftKey ? 0 : Infinity);
}

function openSpeaker() {
  speaker = open('', 'notes', 'width=800,height=600');
  if (speaker) speaker.onkeydown = press;
  showNotes();
}

const fullScreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
const blank = () => root.classList.toggle('blank');
// Besides Page Up and Page Down, a clicker sends F5 to start and "." or "b" to blank the screen.
const KEYS = {
  ArrowRight: next, ArrowDown: next, PageDown: next, ' ': next, Enter: next,
  ArrowLeft: back, ArrowUp: back, PageUp: back, Backspace: back,
  Home: () => show(0), End: () => show(Infinity), f: fullScreen, F5: fullScreen,
  b: blank, '.': blank, n: () => root.classList.toggle('with-notes'), s: openSpeaker,
  '?': () => help.hidden = !help.hidden,
};

function press(event) {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key](event);
}

// A click in the footer, or one that selects text, does not step.
function click(event) {
  if (!event.target.closest('footer') && getSelection().isCollapsed)
    (event.clientX < innerWidth / 5 ? back : next)(event);
}

const fit = () =>
  root.style.setProperty('--scale', Math.min(innerWidth / 1280, innerHeight / 720));
const follow = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
document.querySelectorAll('.steps').forEach(numberSteps);
document.querySelector('main').append(help);
Object.assign(window, {onkeydown: press, onclick: click, onresize: fit, onhashchange: follow});
fit();
follow();

// Steps through a deck. A press goes to a slide's next step, and after its last to the next slide.
const slides = [...document.querySelectorAll('.slide')], root = document.documentElement;
const help = Object.assign(document.createElement('div'), {id: 'help', hidden: true, textContent:
  '→ ← or a clicker: step  ·  Shift: whole slides  ·  Home, End  ·  f: full screen  ·  ' +
  'b: blank  ·  n: notes  ·  s: notes in a second window  ·  ?: this'});
let at = 0, step = 0, speaker;

// A film is a page that `warpreel demo` exported. It has `go(stop)`, and a slider of its stops.
function filmOf(slide) {
  const holder = slide.querySelector('[data-film]');
  if (holder && !holder.film) {
    holder.film = holder.appendChild(document.createElement('iframe')).contentWindow;
    holder.film.document.write(holder.dataset.film);
    holder.film.document.close();
    holder.film.document.querySelector('nav').style.display = 'none';
    holder.film.document.head.append(document.getElementById('fonts').cloneNode(true));
  }
  return holder?.film;
}

function lastStep(slide) {
  const steps = [...slide.querySelectorAll('[data-step]')].map(part => +part.dataset.step);
  return +filmOf(slide)?.document.getElementById('seek').max || Math.max(0, ...steps);
}

function showNotes() {
  if (!speaker || speaker.closed) return;
  const title = slide => slide?.querySelector('h1, h2').textContent ?? 'the end';
  speaker.document.body.style.cssText = 'font: 24px/1.4 sans-serif; margin: 1.5em';
  speaker.document.body.innerHTML = `<h2></h2>${slides[at].querySelector('.notes')?.innerHTML ?? ''}<i></i>`;
  speaker.document.querySelector('h2').textContent = `${at + 1}. ${title(slides[at])}`;
  speaker.document.querySelector('body > i').textContent = `Next: ${title(slides[at + 1])}`;
}

function show(wanted, wantedStep = 0) {
  slides[at].classList.remove('current');
  const slide = slides[at = Math.max(0, Math.min(slides.length - 1, wanted))];
  slide.classList.add('current');
  const last = lastStep(slide), progress = slide.querySelector('.progress');
  step = Math.min(wantedStep, last);
  filmOf(slide)?.go(step);
  for (const part of slide.querySelectorAll('[data-step]'))
    part.classList.toggle('later', +part.dataset.step > step);
  if (last) progress.textContent = `${step + 1} of ${last + 1}`;
  history.replaceState(null, '', `#${at + 1}`);
  showNotes();
}

function next(event) {
  if (step < lastStep(slides[at]) && !event.shiftKey) show(at, step + 1);
  else if (at + 1 < slides.length) show(at + 1);
}

function back(event) {
  if (step > 0 && !event.shiftKey) show(at, step - 1);
  else if (at > 0) show(at - 1, event.shiftKey ? 0 : Infinity);
}

function openSpeaker() {
  speaker = open('', 'notes', 'width=800,height=600');
  if (speaker) speaker.onkeydown = press;
  showNotes();
}

const fullScreen = () => document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
const blank = () => root.classList.toggle('blank');
// Besides Page Up and Page Down, a clicker sends F5 to start and "." or "b" to blank the screen.
const KEYS = {
  ArrowRight: next, ArrowDown: next, PageDown: next, ' ': next, Enter: next,
  ArrowLeft: back, ArrowUp: back, PageUp: back, Backspace: back,
  Home: () => show(0), End: () => show(Infinity), f: fullScreen, F5: fullScreen, b: blank, '.': blank,
  n: () => root.classList.toggle('with-notes'), s: openSpeaker, '?': () => help.hidden = !help.hidden,
};

function press(event) {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key](event);
}

// Reading the command at the foot of a slide, or selecting text, is no press.
function click(event) {
  if (!event.target.closest('footer') && getSelection().isCollapsed)
    (event.clientX < innerWidth / 5 ? back : next)(event);
}

const fit = () => root.style.setProperty('--scale', Math.min(innerWidth / 1280, innerHeight / 720));
const follow = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
document.querySelector('main').append(help);
Object.assign(window, {onkeydown: press, onclick: click, onresize: fit, onhashchange: follow});
fit();
follow();

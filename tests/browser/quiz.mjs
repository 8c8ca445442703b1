// Uses a practice page in Chromium, for tests/e2e/quiz_test.sh.
//
// The arguments are the page, then answers to type, each as QUESTION=TEXT. Prints the verdict on
// each, then the score, then the caption of every replay.
/* eslint-env node */
import {openBrowser} from './browser.mjs';

function practise(attempts) {
  const sections = document.querySelectorAll('section'), lines = [];
  const boxes = [document.documentElement, ...document.querySelectorAll('pre')];
  if (boxes.some(box => box.scrollWidth > box.clientWidth)) lines.push('TOO WIDE');
  for (const [number, text] of attempts.map(attempt => attempt.split('='))) {
    const section = sections[number - 1], form = section.querySelector('form');
    form.elements.answer.value = text;
    form.requestSubmit();
    const solution = section.querySelector('.solution').hidden ? 'hidden' : 'shown';
    lines.push(`${number}=${text}: ${section.className}, ${solution}`);
  }
  return [...lines, document.getElementById('score').textContent].join('\n');
}

async function openReplay(index) {
  const section = document.querySelectorAll('section')[index];
  if (!section) return null;
  section.querySelector('.reveal').click();
  section.querySelector('.replay').click();
  const replay = section.querySelector('iframe').contentWindow;
  while (!replay.viewer) await new Promise(done => setTimeout(done, 20));
  await replay.viewer.ready;
  return `REPLAY ${replay.document.title}`;
}

async function use(browser) {
  await browser.visit(process.argv[2]);
  console.log(await browser.run(practise, process.argv.slice(3)));
  for (let i = 0, line; (line = await browser.run(openReplay, i)); i++) console.log(line);
}

openBrowser('chromium', 1, [400, 800]).then(browser => use(browser).finally(browser.close));

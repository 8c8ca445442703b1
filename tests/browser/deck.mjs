// Presses the clicker through each lecture given, in Chromium, for tests/slow/slides_test.sh.
//
// Prints each element that overflows its slide or its box, each picture with no alternative text,
// and each text in a picture that is too small. A lecture's last line has the number of its last
// slide, of key presses, and of different pictures in the animations.
/* eslint-env node */
/* global animationOf, current, slides, step */
import {basename} from 'node:path';
import {openBrowser} from './browser.mjs';

async function present() {
  const LEAST_TEXT = 14; // in the pixels of a slide that is 1280 wide
  const lines = [], pictures = new Set();
  const checkSize = (size, text) => {
    if (size < LEAST_TEXT - 0.05 && !slides[current].matches('.cover'))
      lines.push(`TOO SMALL on slide ${current + 1}: ${size.toFixed(1)} px: ${text}`);
  };
  addEventListener('error', event => lines.push(`ERROR ${event.message}`));
  let presses = 0;
  for (let before; before !== `${current} ${step}`; presses++) {
    before = `${current} ${step}`;
    const slide = slides[current], frame = slide.getBoundingClientRect();
    for (const part of slide.querySelectorAll('h1, h2, p, li, td, .line, footer, .exhibit')) {
      const box = part.getBoundingClientRect();
      if (box.width && (box.bottom > frame.bottom + 1 || part.scrollWidth > part.clientWidth + 2 ||
                        part.matches('.exhibit') && part.scrollHeight > part.clientHeight + 2))
        lines.push(`CUT OFF on slide ${current + 1}: ${part.textContent.trim().slice(0, 40)}`);
    }
    if (slide.matches('.steps') && step === 0 && !slide.querySelector('.later'))
      lines.push(`NO STEPS on slide ${current + 1}`);
    for (const picture of slide.querySelectorAll('.picture, .diagram'))
      if (!picture.matches('[role=img]') || !/\w+ \w+/.test(picture.getAttribute('aria-label')))
        lines.push(`NO ALTERNATIVE TEXT on slide ${current + 1}`);
    for (const text of slide.querySelectorAll('svg text'))
      checkSize(text.getAttribute('font-size') * text.getScreenCTM().a * 1280 / frame.width,
                text.textContent);
    const animation = animationOf(slide);
    if (animation) {
      await animation.viewer.ready;
      pictures.add(JSON.stringify(animation.viewer.shapes));
      const scale = animation.innerWidth / animation.document.getElementById('picture').width;
      for (const shape of animation.viewer.shapes.filter(each => each.text))
        checkSize(parseFloat(shape.font.match(/[\d.]+px/)) * scale, shape.text);
    }
    dispatchEvent(new KeyboardEvent('keydown', {key: 'PageDown'}));
  }
  return [...lines, `END ${current + 1} ${presses} ${pictures.size}`];
}

async function presentAll(browser) {
  for (const deck of process.argv.slice(2)) {
    await browser.visit(deck);
    for (const line of await browser.run(present))
      console.log(`${basename(deck, '.html')}: ${line}`);
  }
}

openBrowser('chromium').then(browser => presentAll(browser).finally(browser.close));

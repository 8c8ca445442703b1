// Drives headless Chromium, through chromedriver, or Firefox, through its own Marionette server.
// Both take WebDriver's commands. Neither can reach another machine.
/* eslint-env node */
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, readFileSync, writeFileSync} from 'node:fs';
import {connect} from 'node:net';
import {tmpdir} from 'node:os';
import {setTimeout as sleep} from 'node:timers/promises';
import {pathToFileURL} from 'node:url';

// Returns the first value of `probe` that is true.
export async function until(probe, what) {
  for (let tries = 0; tries < 1200; tries++, await sleep(50)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}

async function startChromium(profile, ratio) {
  const child = spawn('chromedriver', ['--port=0'], {stdio: ['ignore', 'pipe', 'ignore']});
  let output = '';
  child.stdout.on('data', data => output += data);
  const [, port] = await until(() => output.match(/successfully on port (\d+)/), 'chromedriver');
  async function request(method, path, body) {
    const reply = await fetch(`http://127.0.0.1:${port}/session${path}`,
                              {method, body: body && JSON.stringify(body)});
    const {value} = await reply.json();
    if (!reply.ok) throw new Error(value.message);
    return value;
  }
  // Chromium's sandbox does not start as root, as in a container.
  const args = ['--headless', '--no-sandbox', '--disable-gpu', `--user-data-dir=${profile}`,
                '--disable-background-networking',
                '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
                '--remote-debugging-pipe', `--force-device-scale-factor=${ratio}`];
  const {sessionId} =
    await request('POST', '', {capabilities: {alwaysMatch: {'goog:chromeOptions': {args}}}});
  const paths = {Navigate: 'url', ExecuteScript: 'execute/sync', PerformActions: 'actions',
                 SetWindowRect: 'window/rect', TakeScreenshot: 'screenshot'};
  return {
    command: (name, body) => request(body ? 'POST' : 'GET', `/${sessionId}/${paths[name]}`, body),
    close: () => request('DELETE', `/${sessionId}`).finally(() => child.kill()),
  };
}

// A message of Marionette's is its length in bytes, a colon, and JSON.
function readMessages(socket, handle) {
  let bytes = Buffer.alloc(0);
  socket.on('data', data => {
    bytes = Buffer.concat([bytes, data]);
    for (let start; (start = bytes.indexOf(':') + 1) > 0;) {
      const end = start + Number(bytes.toString('ascii', 0, start - 1));
      if (end > bytes.length) break;
      handle(JSON.parse(bytes.toString('utf8', start, end)));
      bytes = bytes.subarray(end);
    }
  });
}

async function startFirefox(profile, ratio) {
  const settings = {'marionette.port': 0, 'network.dns.disabled': true, 'network.proxy.type': 0,
                    'layout.css.devPixelsPerPx': `${ratio}`,
                    'dom.ipc.processPrelaunch.enabled': false};
  writeFileSync(`${profile}/user.js`, Object.entries(settings).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(''));
  const child = spawn('firefox-esr', ['--headless', '--marionette', '--profile', profile],
                      {stdio: 'ignore', env: {...process.env, HOME: profile}});
  const port = await until(() => Number(readFileSync(`${profile}/MarionetteActivePort`,
                                                     {encoding: 'utf8', flag: 'a+'})), 'Firefox');
  const socket = connect(port, '127.0.0.1'), waiting = [];
  readMessages(socket, message => Array.isArray(message) && waiting[message[1]](message));
  await once(socket, 'data');
  async function command(name, body = {full: false}) {
    const text = JSON.stringify([0, waiting.length, `WebDriver:${name}`, body]);
    socket.write(`${Buffer.byteLength(text)}:${text}`);
    const [, , error, result] = await new Promise(done => waiting.push(done));
    if (error) throw new Error(error.message);
    return result?.value;
  }
  await command('NewSession', {});
  const close = () => {
    socket.destroy();
    child.kill();
    return once(child, 'exit');
  };
  return {command, close};
}

const KEY_CODES = {Left: '\uE012', Right: '\uE014', PageUp: '\uE00E', PageDown: '\uE00F',
                   End: '\uE010', Home: '\uE011', Return: '\uE006', Escape: '\uE00C', Space: ' ',
                   Tab: '\uE004', Shift: '\uE008', Ctrl: '\uE009'};

function keyActions(name) {
  const values = (name.length > 1 ? name.split('+') : [name]).map(part => KEY_CODES[part] ?? part);
  return [...values.map(value => ({type: 'keyDown', value})),
          ...values.reverse().map(value => ({type: 'keyUp', value}))];
}

// `ratio` is the screen's pixels to a CSS pixel.
export async function openBrowser(name, ratio = 1, [width, height] = [1000, 700]) {
  const start = {chromium: startChromium, firefox: startFirefox}[name];
  const profile = mkdtempSync(`${process.env.CASE ?? tmpdir()}/profile-`);
  const {command, close} = await start(profile, ratio);
  const act = (...actions) => command('PerformActions', {actions});
  await command('SetWindowRect', {width, height});
  return {
    close,
    act,
    resize: (across, down) => command('SetWindowRect', {width: across, height: down}),
    visit: place =>
      command('Navigate', {url: place.startsWith('http:') ? place : pathToFileURL(place).href}),
    // Calls the function in the page, and waits for its result.
    run: async (code, ...values) => JSON.parse(await command('ExecuteScript', {
      script: 'return window.eval(arguments[0])',
      args: [`Promise.resolve((${code})(...${JSON.stringify(values)}))
                .then(result => JSON.stringify(result ?? null))`],
    })),
    press: (...keys) => act({type: 'key', id: 'keys', actions: keys.flatMap(keyActions)}),
    screenshot: async path => writeFileSync(path, await command('TakeScreenshot'), 'base64'),
  };
}

// The actions of a mouse or a finger that is pressed at the first point and let go at the last.
export function stroke(pointerType, id, first, ...rest) {
  const move = ([x, y]) => ({type: 'pointerMove', x: Math.round(x), y: Math.round(y), duration: 0});
  return {type: 'pointer', id, parameters: {pointerType},
          actions: [move(first), {type: 'pointerDown', button: 0}, ...rest.map(move),
                    {type: 'pointerUp', button: 0}]};
}

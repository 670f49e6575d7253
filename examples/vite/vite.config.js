import tazza from 'tazza/vite';

export default { base: './', plugins: [tazza()] };

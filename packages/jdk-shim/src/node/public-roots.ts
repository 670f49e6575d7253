import { createHash, X509Certificate } from 'node:crypto';
import { rootCertificates } from 'node:tls';

const Jks = { MAGIC: 0xfeedfeed, VERSION: 2, TRUSTED_CERTIFICATE: 2, SALT: 'Mighty Aphrodite' } as const;
/** That of every JDK's `cacerts`. */
const PASSWORD = 'changeit';

function integer(value: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntBE(value, 0, size);
  return bytes;
}

function utf(ascii: string): Buffer[] {
  return [integer(ascii.length, 2), Buffer.from(ascii)];
}

/**
 * A key store with only those certificates of `keyStore` that are also among Mozilla's roots, which Node has built in.
 * A JDK's `cacerts` is not encrypted in either of its formats, so it holds each certificate's very bytes.
 */
export function publicRootsOf(keyStore: Buffer): Buffer {
  const roots = rootCertificates.map((pem) => new X509Certificate(pem).raw).filter((der) => keyStore.includes(der));
  const entries = roots.flatMap((der) => {
    // The library knows a public authority by this end of its alias.
    const alias = `${createHash('sha256').update(der).digest('hex').slice(0, 16)} [jdk]`;
    const date = Buffer.alloc(8);
    return [integer(Jks.TRUSTED_CERTIFICATE, 4), ...utf(alias), date, ...utf('X.509'), integer(der.length, 4), der];
  });
  const body = Buffer.concat([integer(Jks.MAGIC, 4), integer(Jks.VERSION, 4), integer(roots.length, 4), ...entries]);
  const digest = createHash('sha1').update(Buffer.from(PASSWORD, 'utf16le').swap16()).update(Jks.SALT).update(body);
  return Buffer.concat([body, digest.digest()]);
}

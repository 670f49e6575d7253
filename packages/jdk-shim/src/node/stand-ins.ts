// What is published in place of a file that the class library needs, where the JDK cannot vouch for its own. The
// values are OpenJDK's defaults, in forms that every supported release reads.

const PROVIDERS = 'SUN SunRsaSign SunEC SunJSSE SunJCE SunJGSS SunSASL XMLDSig SunPCSC JdkLDAP JdkSASL SunPKCS11';
const SHORT_KEYS = 'RSA keySize < 1024, DSA keySize < 1024';
const WEAK_CIPHERS = 'NULL, anon, RC4, DES, 3DES_EDE_CBC';
const WEAK_XML_ALGORITHMS = [
  'TR/1999/REC-xslt-19991116',
  '2007/05/xmldsig-more#sha1-rsa-MGF1',
  ...['sha1', 'dsa-sha1', 'rsa-sha1'].map((name) => `2000/09/xmldsig#${name}`),
  ...['md5', 'rsa-md5', 'hmac-md5', 'ecdsa-sha1'].map((name) => `2001/04/xmldsig-more#${name}`),
];
const KEY_CLASSES = 'java.lang.Enum java.security.KeyRep java.security.KeyRep$Type javax.crypto.spec.SecretKeySpec';
const UNLIMITED = 'grant { permission javax.crypto.CryptoAllPermission; };\n';

function properties(values: Record<string, string | number | boolean>): string {
  const lines = Object.entries(values).map(([name, value]) => `${name}=${value}\n`);
  return `# Written by Tazza, in place of a file that the JDK's owner may have changed.\n${lines.join('')}`;
}

export const STAND_INS: Readonly<Record<string, string>> = {
  'conf/security/java.security': properties({
    ...Object.fromEntries(PROVIDERS.split(' ').map((name, index) => [`security.provider.${index + 1}`, name])),
    'security.overridePropertiesFile': true,
    'securerandom.source': 'file:/dev/random',
    'securerandom.strongAlgorithms': 'NativePRNGBlocking:SUN,DRBG:SUN',
    'crypto.policy': 'unlimited',
    'keystore.type': 'pkcs12',
    'keystore.type.compat': true,
    'policy.expandProperties': true,
    'policy.allowSystemProperty': true,
    'networkaddress.cache.negative.ttl': 10,
    'ssl.KeyManagerFactory.algorithm': 'SunX509',
    'ssl.TrustManagerFactory.algorithm': 'PKIX',
    'jdk.certpath.disabledAlgorithms': `MD2, MD5, ${SHORT_KEYS}, EC keySize < 224, SHA1 jdkCA & usage TLSServer, SHA1 usage SignedJAR & denyAfter 2019-01-01`,
    'jdk.jar.disabledAlgorithms': `MD2, MD5, ${SHORT_KEYS}, SHA1 denyAfter 2019-01-01`,
    'jdk.tls.disabledAlgorithms': `SSLv3, TLSv1, TLSv1.1, DTLSv1.0, ${WEAK_CIPHERS}, MD5withRSA, ECDH, TLS_RSA_*, DH keySize < 1024, EC keySize < 224`,
    'jdk.tls.legacyAlgorithms': WEAK_CIPHERS,
    'jdk.tls.keyLimits': 'AES/GCM/NoPadding KeyUpdate 2^37, ChaCha20-Poly1305 KeyUpdate 2^37',
    'jdk.tls.alpnCharset': 'ISO_8859_1',
    'jdk.security.caDistrustPolicies': 'SYMANTEC_TLS,ENTRUST_TLS,CAMERFIRMA_TLS',
    'http.auth.digest.disabledAlgorithms': 'MD5, SHA-1',
    'jceks.key.serialFilter': `${KEY_CLASSES.replace(/(\S+) ?/g, 'java.base/$1;')}!*`,
    'jdk.xml.dsig.secureValidationPolicy': [
      ...WEAK_XML_ALGORITHMS.map((name) => `disallowAlg http://www.w3.org/${name}`),
      ...['RSA 1024', 'DSA 1024', 'EC 224'].map((size) => `minKeySize ${size}`),
      'maxTransforms 5,maxReferences 30,noDuplicateIds,noRetrievalMethodLoops',
      'disallowReferenceUriSchemes file http https',
    ].join(),
  }),
  'conf/security/policy/unlimited/default_local.policy': UNLIMITED,
  'conf/security/policy/unlimited/default_US_export.policy': UNLIMITED,
  'conf/logging.properties': properties({
    handlers: 'java.util.logging.ConsoleHandler',
    '.level': 'INFO',
    'java.util.logging.FileHandler.limit': 50000,
  }),
  'conf/net.properties': properties({
    'http.nonProxyHosts': 'localhost|127.*|[::1]',
    'jdk.http.auth.tunneling.disabledSchemes': 'Basic',
    'jdk.net.unixdomain.tmpdir': '/tmp',
  }),
  'conf/management/management.properties': properties({}),
};

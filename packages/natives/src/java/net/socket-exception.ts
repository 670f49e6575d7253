import { JavaError } from '@tazza/loader';
import { describeError, type ErrorCode } from '../../hosts/errors.ts';
import type { Translation } from '../../posix/failures.ts';

const EXCEPTIONS: Partial<Record<ErrorCode, string>> = {
  EPROTO: 'ProtocolException',
  ECONNREFUSED: 'ConnectException',
  ETIMEDOUT: 'ConnectException',
  ENOTCONN: 'ConnectException',
  EHOSTUNREACH: 'NoRouteToHostException',
  EADDRINUSE: 'BindException',
  EADDRNOTAVAIL: 'BindException',
  EACCES: 'BindException',
};

export const asSocketException: Translation = (code) => {
  throw new JavaError(`java/net/${EXCEPTIONS[code] ?? 'SocketException'}`, describeError(code));
};

import { libraryClass, NOTHING_TO_DO } from '@tazza/runtime';

/** Class data sharing. Each answer is the one that HotSpot gives with that turned off. */
export const cdsMethods = libraryClass('jdk/internal/misc/CDS', {
  'static getCDSConfigStatus()I': { pure: () => 0 },
  'static isDumpingArchive0|isDumpingClassList0|isSharingEnabled0()Z': { pure: () => false },
  'static needsClassInitBarrier0(Ljava/lang/Class;)Z': { pure: () => false },
  'static getRandomSeedForDumping()J': { pure: () => 0n },
  'static initializeFromArchive(Ljava/lang/Class;)V': NOTHING_TO_DO,
});

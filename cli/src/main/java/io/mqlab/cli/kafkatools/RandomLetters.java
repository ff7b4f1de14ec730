package io.mqlab.cli.kafkatools;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * Bodies of random capital letters, each drawn afresh so that none repeats in a batch of any size.
 * One array is filled again and again, so the client must copy it before the next is asked for.
 */
final class RandomLetters implements Supplier<byte[]> {
  private static final long EVEN_BYTES = 0x00ff_00ff_00ff_00ffL;
  private static final long EIGHT_TIMES_A = 0x4141_4141_4141_4141L;

  private final ByteBuffer body;
  private final SplittableRandom random;

  RandomLetters(int size, SplittableRandom random) {
    this.body = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    this.random = random;
  }

  @Override
  public byte[] get() {
    int size = body.capacity();
    int at = 0;
    for (; at <= size - Long.BYTES; at += Long.BYTES) {
      body.putLong(at, eightLetters());
    }
    for (long rest = eightLetters(); at < size; at++, rest >>>= Byte.SIZE) {
      body.put(at, (byte) rest);
    }
    return body.array();
  }

  /** Scales each random byte by 26/256. That leaves 4.699 of an even draw's 4.700 bits a letter. */
  private long eightLetters() {
    long bits = random.nextLong();
    long even = (((bits & EVEN_BYTES) * 26) >>> Byte.SIZE) & EVEN_BYTES;
    long odd = (((bits >>> Byte.SIZE) & EVEN_BYTES) * 26) & ~EVEN_BYTES;
    return (even | odd) + EIGHT_TIMES_A;
  }
}

package io.mqlab.api.broker;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
  private static final long RUN = 0x1234_5678_9abc_def0L;

  @Property(seed = "1", tries = 200)
  void anyFlippedBitIsNoticed(
      @ForAll @Size(min = Envelope.BYTES, max = 200) byte[] body,
      @ForAll long sequence,
      @ForAll int bit) {
    Envelope envelope = new Envelope(3, sequence, 99);
    envelope.sealInto(RUN, body);
    assertThat(Envelope.belongsTo(RUN, body, null)).isTrue();
    assertThat(Envelope.open(body, null)).isEqualTo(envelope);

    int flipped = Math.floorMod(bit, body.length * 8);
    body[flipped / 8] ^= (byte) (1 << (flipped % 8));

    assertThat(Envelope.belongsTo(RUN, body, null) && Envelope.open(body, null) != null).isFalse();
  }

  @Test
  void aHeaderLeavesTheBodyAloneAndStillCoversIt() {
    byte[] body = {1, 2, 3};
    byte[] header = new Envelope(0, 7, 8).headerFor(RUN, body);

    assertThat(body).containsExactly(1, 2, 3);
    assertThat(Envelope.open(body, header)).isEqualTo(new Envelope(0, 7, 8));
    assertThat(Envelope.open(new byte[] {1, 2, 4}, header)).isNull();
    assertThat(Envelope.belongsTo(RUN + 1, body, header)).isFalse();
    assertThat(Envelope.belongsTo(RUN, body, null)).isFalse();
  }
}

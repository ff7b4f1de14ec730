package io.mqlab.kafka.doctor.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.KeyHashes;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PartitionRulesTest {

  /** The hashes are the published check values. Each has its top bit set, where clients differ. */
  @ParameterizedTest
  @CsvSource({
    "foobar, MURMUR2, -790332482, 0",
    "21, MURMUR2, -973932308, 3",
    "123456789, CRC_32, 0xcbf43926, 5",
    "foobar, FNV1A, 0xbf9cf968, 4",
    "a, FNV1A, 0xe40c292c, 6",
    "foobar, FNV1A_MASKED, 0xbf9cf968, 5"
  })
  void keysGoWhereEachClientSendsThem(
      String text, KeyHashes.Hash hash, long expected, int ofSeven) {
    KeyHashes key = KeyHashes.of(text.getBytes(UTF_8), false);

    assertThat(List.of(key.murmur2(), key.crc32(), key.fnv1a())).contains((int) expected);
    assertThat(key.partition(hash, 7)).isEqualTo(ofSeven);
    assertThat(key.toString()).doesNotContain("'" + text + "'");
  }

  @Test
  void aKeyIsShownOnRequestAndNeverRaw() {
    assertThat(KeyHashes.of("whale".getBytes(UTF_8), true).shown()).isEqualTo("'whale'");
    assertThat(KeyHashes.of(new byte[] {27, -1}, true).shown()).isEqualTo("0x1bff");
  }

  @ParameterizedTest
  @EnumSource(KeyHashes.Hash.class)
  void aHotKeyIsKeySkewUnderEachUsualHash(KeyHashes.Hash hash) {
    Diagnosis found = diagnose(new TestSnapshots("t", 7).hashed(3000, n -> whale(n), hash));

    assertThat(TestSnapshots.heads(found)).containsExactly("warning key-skew");
    assertThat(found.findings().get(0).evidence()).contains("67%", hash.title);
  }

  @Test
  void fewEqualKeysAreNeverAWarning() {
    for (int keys = 2; keys < 40; keys++) {
      int count = keys;
      for (int partitions : List.of(2, 6, 24)) {
        TestSnapshots usual =
            new TestSnapshots("t", partitions)
                .hashed(3000, n -> "k" + n % count, KeyHashes.Hash.MURMUR2);
        assertThat(TestSnapshots.heads(diagnose(usual))).isSubsetOf("info key-skew");
      }
    }
  }

  @Test
  void fewKeysUnderAnUnknownHashDoNotProveAPartitionerLopsided() {
    TestSnapshots topic =
        new TestSnapshots("t", 6).keyed(6000, n -> "k" + n % 12, n -> Math.max(0, n % 12 % 9 - 3));

    assertThat(TestSnapshots.heads(diagnose(topic))).containsExactly("info uneven-partitions");
  }

  @Test
  void aBurstOrAQuietTopicIsOnlyANote() {
    assertThat(
            heads(
                new TestSnapshots("t", 6)
                    .hashed(3000, n -> whale(n), KeyHashes.Hash.MURMUR2)
                    .inOneBurst()))
        .containsExactly("info key-skew");
    assertThat(
            heads(
                new TestSnapshots("t", 6)
                    .hashed(3000, n -> whale(n), KeyHashes.Hash.MURMUR2)
                    .past()))
        .containsExactly("info key-skew");
  }

  @Test
  void namedPartitionsArePinnedWithOrWithoutKeys() {
    assertThat(heads(new TestSnapshots("t", 6).keyed(3000, n -> unique(n), n -> 4)))
        .containsExactly("warning pinned-partition");
    assertThat(heads(new TestSnapshots("t", 6).keyless(20_000, n -> 4)))
        .containsExactly("warning pinned-partition");
    assertThat(heads(new TestSnapshots("t", 6).keyed(3000, n -> "k" + n % 99, n -> 3 + n % 2)))
        .containsExactly("warning pinned-partition");
  }

  @Test
  void whatWasWrittenBeforeTheWatchJustifiesNoWarning() {
    assertThat(
            heads(new TestSnapshots("t", 6).keyless(200_000, n -> 0).past().keyless(900, n -> 0)))
        .containsExactly("info pinned-partition");
    assertThat(
            heads(
                new TestSnapshots("t", 6).keyless(200_000, n -> 0).past().keyless(20_000, n -> 0)))
        .containsExactly("warning pinned-partition");
    assertThat(
            heads(
                new TestSnapshots("t", 6)
                    .sized(50)
                    .keyed(20_000, n -> unique(n), n -> 0)
                    .past()
                    .keyed(900, n -> unique(n), n -> 0)))
        .noneMatch(it -> it.startsWith("warning"));
  }

  @Test
  void stickyPartitioningIsNeverAWarning() {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      int partitions = 2 + random.nextInt(30);
      int turn = List.of(16, 128, 1000).get(trial % 3);
      int[] turns = random.ints(2000, 0, partitions).toArray();
      TestSnapshots topic =
          new TestSnapshots("t", partitions)
              .keyless(500 + random.nextInt(8000), n -> turns[n / turn]);

      assertThat(heads(topic)).noneMatch(it -> turn == 16 || it.startsWith("warning"));
    }
  }

  @Test
  void anUnevenRuleOfTheProducersOwnIsACustomPartitioner() {
    assertThat(
            heads(
                new TestSnapshots("t", 4)
                    .keyed(3000, n -> unique(n), n -> Math.max(0, n % 10 - 6))))
        .containsExactly("warning custom-partitioner");
    assertThat(heads(new TestSnapshots("t", 4).keyed(3000, n -> unique(n), n -> n % 4))).isEmpty();
  }

  @Test
  void littleKeyedDataIsAWarningOnlyIfStickyPartitioningIsRuledOut() {
    TestSnapshots little =
        new TestSnapshots("t", 4)
            .sized(50)
            .keyed(1000, n -> unique(n), n -> Math.max(0, n % 10 - 6));
    Diagnosis onePartition =
        diagnose(new TestSnapshots("t", 4).sized(50).keyed(1000, n -> unique(n), n -> 2));

    assertThat(heads(little)).containsExactly("warning custom-partitioner");
    assertThat(TestSnapshots.heads(onePartition)).containsExactly("info pinned-partition");
    assertThat(onePartition.findings().get(0).evidence()).contains("partitioner.ignore.keys");
  }

  @Test
  void evidenceThatFitsSeveralCausesListsThem() {
    Diagnosis twoOfSix =
        diagnose(new TestSnapshots("t", 6).keyed(3000, n -> unique(n), n -> 3 + n % 2));
    TestSnapshots twoKinds =
        new TestSnapshots("t", 6)
            .hashed(2000, n -> unique(n), KeyHashes.Hash.MURMUR2)
            .keyed(2000, n -> "o" + n, n -> 1);

    assertThat(TestSnapshots.heads(twoOfSix)).containsExactly("warning uneven-partitions");
    assertThat(twoOfSix.findings().get(0).evidence())
        .contains("several causes", "pinned-partition", "custom-partitioner");
    assertThat(heads(twoKinds)).containsExactly("warning uneven-partitions");
  }

  @Test
  void withNoSampleNoCauseIsNamedOrRuledOut() {
    Diagnosis found =
        diagnose(new TestSnapshots("t", 6).keyed(3000, n -> unique(n), n -> 4).unreadable());

    assertThat(TestSnapshots.heads(found)).containsExactly("info uneven-partitions");
    assertThat(found.notChecked())
        .extracting(NotChecked::rule)
        .contains("key-skew", "pinned-partition", "custom-partitioner");
  }

  @Test
  void partitionsThatWereAddedAreNotPinning() {
    TestSnapshots grown =
        new TestSnapshots("t", 12)
            .keyed(
                3000,
                n -> unique(n),
                n ->
                    KeyHashes.of(unique(n).getBytes(UTF_8), false)
                        .partition(KeyHashes.Hash.MURMUR2, 3));

    assertThat(diagnose(grown).findings())
        .singleElement()
        .extracting(Finding::evidence)
        .asString()
        .contains("added later");
    assertThat(heads(grown.past().hashed(3000, n -> unique(n), KeyHashes.Hash.MURMUR2))).isEmpty();
  }

  @Test
  void tinyAndInternalTopicsAreLeftAlone() {
    assertThat(heads(new TestSnapshots("t", 6).keyed(400, n -> unique(n), n -> 4))).isEmpty();
    assertThat(
            heads(new TestSnapshots("__consumer_offsets", 6).keyed(3000, n -> unique(n), n -> 4)))
        .isEmpty();
  }

  @Test
  void unevenBytesAreToldFromWholeSegments() {
    assertThat(
            heads(new TestSnapshots("t", 3).even(300).holding(p -> p == 0 ? 9L << 30 : 1L << 30)))
        .containsExactly("info uneven-partitions");
    assertThat(
            heads(new TestSnapshots("t", 3).even(300).holding(p -> p == 0 ? 2L << 30 : 1L << 29)))
        .isEmpty();
  }

  private static String unique(int n) {
    return "key-" + n;
  }

  private static String whale(int n) {
    return n % 3 == 0 ? unique(n) : "whale";
  }

  private static Diagnosis diagnose(TestSnapshots topic) {
    return Diagnosis.of(TestSnapshots.cluster(3, topic), PartitionRules.ALL);
  }

  private static List<String> heads(TestSnapshots topic) {
    return TestSnapshots.heads(diagnose(topic));
  }
}

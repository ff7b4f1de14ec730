package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.KeyHashes;
import io.mqlab.kafka.doctor.inspect.PartitionSample;
import io.mqlab.kafka.doctor.inspect.PartitionSpread;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Why one topic's partitions are uneven.
 *
 * @param cause the rule that reports it
 */
record PartitionSkew(String cause, Finding.Severity severity, String evidence, String remedy) {
  static final String KEYS = "key-skew";
  static final String PINNED = "pinned-partition";
  static final String CUSTOM = "custom-partitioner";
  static final String UNCLEAR = "uneven-partitions";

  private static final int FEWEST_SAMPLED = 20;
  private static final int FEWEST_KEYS_TO_PROVE_A_HASH = 10;
  private static final double SLOWEST_WARNED = 10;

  // A sticky partitioner stays on a partition for batch.size bytes, which no broker knows.
  private static final int USUAL_TURN_BYTES = 16 << 10;
  private static final int LONGEST_TURN_BYTES = 1 << 20;

  private static final String HOT_KEY = "a hot key, or too few keys (" + KEYS + ")";
  private static final String NAMING = "producers that name partitions (" + PINNED + ")";
  private static final String OWN = "a partitioner of their own (" + CUSTOM + ")";
  private static final String STICKY = "sticky partitioning with a large batch.size";
  private static final String ADDED = "partitions that were added lately";
  private static final String LOOK_AT_PRODUCERS =
      "Look at the producers: their partitioner.class, and whether they give a partition in"
          + " ProducerRecord.";

  /** Empty if the topic is even, or no more uneven than a healthy one may be. */
  static Optional<PartitionSkew> of(TopicSnapshot topic, Snapshot.Span span) {
    return PartitionSpread.uneven(topic)
        .flatMap(spread -> new Analysis(topic, spread, span).conclude());
  }

  /** Whether the hottest partition's sample is large enough to tell causes apart. */
  static boolean sampled(TopicSnapshot topic, PartitionSpread spread) {
    PartitionSample sample = topic.samples().orElse(Map.of()).get(spread.hottest());
    return sample != null && sample.messages() >= FEWEST_SAMPLED;
  }

  private record Analysis(TopicSnapshot topic, PartitionSpread spread, Snapshot.Span span) {
    Optional<PartitionSkew> conclude() {
      if (!sampled(topic, spread)) {
        return ifBeyondUsualTurns(
            unclear(
                false, "Too few keys could be sampled.", List.of(HOT_KEY, NAMING, OWN, STICKY)));
      }
      KeyEvidence keys = new KeyEvidence(spread, topic.samples().get());
      if (keys.keyless()) {
        return ifBeyondUsualTurns(keyless());
      }
      Optional<KeyHashes.Hash> hash = keys.hash(spread.counts().size());
      if (hash.isPresent()) {
        return Optional.of(hashed(keys, hash.get()));
      }
      // Keys that were hashed when the topic had fewer partitions were not placed by hand.
      int former = Collections.max(spread.active()) + 1;
      if (former > 1
          && keys.keys() >= FEWEST_KEYS_TO_PROVE_A_HASH
          && keys.hash(former).isPresent()) {
        return Optional.of(
            new PartitionSkew(
                UNCLEAR,
                INFO,
                ("%s The keys lie where a usual hash puts them among %s partitions, so the others"
                        + " were added later.")
                    .formatted(facts(), former),
                "Producers take up new partitions within metadata.max.age.ms (5 minutes). Restart"
                    + " any that do not."));
      }
      PartitionSkew skew = unhashed(keys);
      return Optional.of(
          writtenTogether() || beyondTurnsOf(usualTurnBytes(), spread)
              ? skew
              : new PartitionSkew(
                  skew.cause(),
                  INFO,
                  skew.evidence()
                      + " So little data also fits sticky partitioning with"
                      + " partitioner.ignore.keys=true.",
                  skew.remedy()));
    }

    /**
     * A sticky partitioner writes to one partition at a time, and not to all of them throughout.
     */
    private boolean writtenTogether() {
      return spread.live()
          && topic.partitions().stream().allMatch(part -> part.offsets().orElseThrow().steady());
    }

    private PartitionSkew keyless() {
      boolean sure = beyondTurnsOf(LONGEST_TURN_BYTES, spread);
      String seen = "Its messages have no keys.";
      if (spread.idle() == 0) {
        return unclear(
            sure,
            seen,
            sure
                ? List.of(NAMING, OWN, "Java producers steering away from slow brokers")
                : List.of(NAMING, OWN, STICKY));
      }
      return pinned(
          sure,
          seen
              + (sure
                  ? " That is far more than a sticky partitioner sends to one partition."
                  : " So little data also fits " + STICKY + "."));
    }

    private PartitionSkew hashed(KeyEvidence keys, KeyHashes.Hash hash) {
      String placed =
          " The sample's "
              + Words.count(keys.keys(), "key")
              + (keys.keys() == 1 ? " lies where " : " lie where ")
              + hash.title
              + (keys.keys() < FEWEST_KEYS_TO_PROVE_A_HASH
                  ? " would choose, though with so few that may be chance."
                  : " would choose.");
      return keys.topIsHot()
          ? new PartitionSkew(
              KEYS,
              severity(true),
              facts() + " " + hotKey(keys) + placed,
              (keys.top().empty()
                      ? "Send null where there is no key: an empty key is hashed like any other."
                      : "Choose a finer key, or add a suffix to the hot one where its order does"
                          + " not matter.")
                  + " More partitions will not help.")
          : new PartitionSkew(
              KEYS,
              INFO,
              facts() + placed + " No one key is hot: there are too few to spread evenly.",
              "If that partition's consumer cannot keep up, choose a key with many more values than"
                  + " there are partitions.");
    }

    private PartitionSkew unhashed(KeyEvidence keys) {
      String seen =
          "None of the usual hashes (murmur2, CRC32, FNV-1a) puts the sample's %s there."
              .formatted(Words.count(keys.keys(), "key"));
      if (keys.topIsHot()) {
        return unclear(true, hotKey(keys) + " " + seen, List.of(HOT_KEY, NAMING, OWN));
      }
      if (!spread.beyondChance(keys.keysInHottest() / spread.share(spread.hottest()))) {
        return unclear(false, seen, List.of(HOT_KEY, NAMING, OWN));
      }
      if (spread.idle() > 0) {
        return spread.active().size() == 1 || keys.keysRoam()
            ? pinned(true, seen)
            : unclear(true, seen, List.of(NAMING, OWN));
      }
      if (keys.hashedElsewhere()) {
        return unclear(
            true, seen + " The other partitions' keys do follow one.", List.of(NAMING, OWN));
      }
      return new PartitionSkew(
          CUSTOM,
          severity(true),
          ("%s %s Every partition is in use, so the producers have a rule of their own: in a"
                  + " partitioner, or in code that works out the partition.")
              .formatted(facts(), seen),
          "Remove partitioner.class from the producers, or even out its rule. Keys then move to"
              + " other partitions, so their order breaks once.");
    }

    private PartitionSkew pinned(boolean sure, String seen) {
      boolean onlyTheFirst = Collections.max(spread.active()) == spread.active().size() - 1;
      return new PartitionSkew(
          PINNED,
          severity(sure),
          "%s %s The producers name partitions, in their code or in a partitioner%s"
              .formatted(
                  facts(), seen, onlyTheFirst ? ", unless the idle ones are " + ADDED + "." : "."),
          "Leave the partition out of ProducerRecord and remove any partitioner.class, so that the"
              + " producer chooses. Give a key where order matters.");
    }

    private PartitionSkew unclear(boolean sure, String seen, List<String> causes) {
      return new PartitionSkew(
          UNCLEAR,
          severity(sure),
          facts() + " " + seen + " This fits several causes: " + String.join("; ", causes) + ".",
          LOOK_AT_PRODUCERS);
    }

    /**
     * A watch may be too short to show it, where the topic's whole life is not. That is enough for
     * a note and never for a warning, since older partitions have had longer to fill.
     */
    private Optional<PartitionSkew> ifBeyondUsualTurns(PartitionSkew skew) {
      int turnBytes = usualTurnBytes();
      PartitionSpread ever = PartitionSpread.ever(topic);
      boolean always =
          ever.isUneven() && ever.hottest() == spread.hottest() && beyondTurnsOf(turnBytes, ever);
      return always || beyondTurnsOf(turnBytes, spread) ? Optional.of(skew) : Optional.empty();
    }

    private int usualTurnBytes() {
      return topic.samples().orElse(Map.of()).values().stream()
          .mapToInt(sample -> sample.batches().largestBytes())
          .reduce(USUAL_TURN_BYTES, Math::max);
    }

    private boolean beyondTurnsOf(int turnBytes, PartitionSpread counted) {
      double turnsInAMessage = Math.min(1, topic.messageBytes().orElse(1) / turnBytes);
      return counted.beyondChance((double) counted.total() * turnsInAMessage);
    }

    /** Only traffic that went on through the watch is worth a warning. */
    private Finding.Severity severity(boolean sure) {
      TopicSnapshot.Offsets hottest = topic.offsets(spread.hottest()).orElseThrow();
      return sure
              && spread.live()
              && hottest.steady()
              && hottest.written() >= SLOWEST_WARNED * span.seconds()
          ? WARNING
          : INFO;
    }

    private static String hotKey(KeyEvidence keys) {
      String shown = keys.top().shown();
      return (keys.top().empty()
              ? "The empty key"
              : shown == null ? "One key (doctor --show-keys names it)" : "The key " + shown)
          + " carries about "
          + Words.percent(keys.topShare())
          + " of the topic.";
    }

    private String facts() {
      return "Partition %s took %s of the %s%s"
              .formatted(
                  spread.hottest(),
                  Words.percent(spread.share(spread.hottest())),
                  Words.count(spread.total(), "message"),
                  spread.live() ? " written in " + span.text() : " ever written (few arrive now)")
          + (spread.idle() == 0
              ? ", among " + spread.counts().size() + " partitions."
              : ", and %s of the %s partitions had next to none."
                  .formatted(spread.idle(), spread.counts().size()));
    }
  }
}

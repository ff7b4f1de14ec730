package io.mqlab.store.omb;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Units;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionReader;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Turns an OpenMessaging Benchmark workload file, with a driver file, into a scenario. */
public final class OmbWorkload {
  private static final String PARTITIONS = "partitionsPerTopic";
  private static final List<String> KEYS =
      List.of(
          "name",
          "topics",
          PARTITIONS,
          "keyDistributor",
          "messageSize",
          "useRandomizedPayloads",
          "randomBytesRatio",
          "randomizedPayloadPoolSize",
          "payloadFile",
          "subscriptionsPerTopic",
          "producersPerTopic",
          "consumerPerSubscription",
          "producerRate",
          "consumerBacklogSizeGB",
          "backlogDrainRatio",
          "testDurationMinutes",
          "warmupDurationMinutes");

  /** Keys of the benchmark's forks that change the load, and the flag that stands in for each. */
  private static final List<Fork> FORKS =
      List.of(
          new Fork(PARTITIONS + "List", "gives the topics unlike partitions", Option.PARTITIONS),
          new Fork("producersPerTopicList", "gives the topics unlike loads", Option.PRODUCERS),
          new Fork("producerRateList", "changes the rate with the time of day", Option.RATE),
          new Fork("drainProducerRate", "changes the rate during the drain", Option.RATE),
          new Fork("consumerOnly", "stops the producers before the drain", Option.PRODUCERS),
          new Fork("existingTopicList", "names topics of the cluster", Option.TOPIC),
          new Fork("existingProduceTopicList", "names topics of the cluster", Option.TOPIC),
          new Fork("existingConsumeTopicList", "names topics of the cluster", Option.TOPIC));

  private record Fork(String key, String effect, Option standIn) {}

  // The benchmark's own constants.
  private static final int DISTINCT_KEYS = 10_000;
  private static final int FIRST_SEARCHED_RATE = 10_000;
  private static final int LONGEST_NAME = 100;

  private enum KeyDistributor {
    NO_KEY,
    KEY_ROUND_ROBIN,
    RANDOM_NANO
  }

  private final OmbFile file;
  private final OptionReader flags;
  private final Consumer<String> notes;
  private ScenarioDraft draft = ScenarioDraft.EMPTY;

  private OmbWorkload(OmbFile file, OptionReader flags, Consumer<String> notes) {
    this.file = file;
    this.flags = flags;
    this.notes = notes;
  }

  /**
   * The scenario, under the flags. They are needed here since the file counts clients by the topic,
   * so that fewer topics mean fewer clients.
   *
   * @param notes told each way in which the run will depart from the benchmark's
   */
  public static ScenarioDraft read(
      Path path,
      OmbDriver driver,
      ScenarioDraft flags,
      Map<String, String> environment,
      Consumer<String> notes) {
    OmbFile file = OmbFile.read(path, "workload");
    if (file.get(OmbDriver.CLASS_KEY).isPresent()) {
      throw new BadInputException(path + " is a driver file. Give it to --driver.");
    }
    if (file.get("mode").isPresent()) {
      throw new BadInputException(path + " is an mqlab scenario, which takes no --driver.");
    }
    return new OmbWorkload(file, new OptionReader(flags, environment), notes).with(driver);
  }

  /** Whether a file that is no scenario is a workload. */
  public static boolean isOne(Path path) {
    try {
      return OmbFile.read(path, "workload").entries().keySet().stream()
          .anyMatch(key -> key.startsWith(PARTITIONS));
    } catch (BadInputException notEvenThat) {
      return false;
    }
  }

  private ScenarioDraft with(OmbDriver driver) {
    file.notesOnKeysBeyond(Stream.concat(KEYS.stream(), FORKS.stream().map(Fork::key)).toList())
        .forEach(notes);
    refuseForks();
    file.get("name")
        .map(OptionValue::text)
        .filter(name -> !name.isBlank())
        .ifPresent(name -> set(Option.NAME, StringUtils.left(name, LONGEST_NAME), "name"));
    long topics = topicsAndClients();
    keys();
    payload();
    rateAndLength();
    return driver.draft(topics, flags, notes).overriddenBy(draft).overriddenBy(flags.completed());
  }

  private void refuseForks() {
    List<String> refusals = new ArrayList<>();
    for (Fork fork : FORKS) {
      // Those two are the forks' ways to write "off".
      Optional<OptionValue> value =
          file.get(fork.key()).filter(it -> !it.text().matches("(?i)false|-1"));
      if (value.isEmpty() || (fork.key().endsWith("PerTopicList") && alike(fork.key()))) {
        continue;
      }
      String flag = "--" + fork.standIn().key();
      if (flags.has(fork.standIn())) {
        notes.accept(value.get().place() + " is not applied: " + flag + " overrides it.");
      } else {
        refusals.add(
            "%s %s, which mqlab cannot do. Take it out, or override it with %s."
                .formatted(value.get().place(), fork.effect(), flag));
      }
    }
    if (!refusals.isEmpty()) {
      throw new BadInputException(String.join(" ", refusals));
    }
  }

  /** Whether a list that has a count for each topic gives them all the same. */
  private boolean alike(String key) {
    List<Long> counts = parsed(key, OptionReader.commaSeparated(whole(0))).orElseThrow();
    if (counts.size() != required("topics")) {
      throw new BadInputException("it needs one number for each of the 'topics'.").at(place(key));
    }
    return Set.copyOf(counts).size() == 1;
  }

  /** A fork's list overrides the plain key. Of unlike counts, the flag will override the first. */
  private long perTopic(String key) {
    return parsed(key + "List", text -> whole(1).apply(text.split(",", -1)[0]))
        .orElseGet(() -> required(key));
  }

  private long topicsAndClients() {
    long written = flags.has(Option.TOPIC) ? optional("topics") : required("topics");
    long topics =
        flags.has(Option.TOPIC) ? 1 : flags.optional(Option.TOPICS, whole(1)).orElse(written);
    setLimited(Option.TOPICS, written, "topics", false);
    setLimited(Option.PARTITIONS, perTopic(PARTITIONS), PARTITIONS, false);
    setLimited(Option.PRODUCERS, topics * perTopic("producersPerTopic"), "producersPerTopic", true);
    long groups = optional("subscriptionsPerTopic");
    long consumers = groups == 0 ? 0 : topics * optional("consumerPerSubscription");
    setLimited(Option.GROUPS, Math.max(1, groups), "subscriptionsPerTopic", false);
    setLimited(Option.CONSUMERS, consumers, "consumerPerSubscription", true);
    if (topics > 1) {
      notes.accept(
          "The benchmark ties each client to one topic. mqlab runs as many clients, but each group"
              + " reads every topic. Up to 1,000 producers, each writes to every topic in turn,"
              + " which makes its batches smaller.");
    }
    return topics;
  }

  private void keys() {
    KeyDistributor keys =
        parsed("keyDistributor", text -> Names.parse(KeyDistributor.class, "distributor", text))
            .orElse(KeyDistributor.NO_KEY);
    set(Option.KEYS, keys == KeyDistributor.NO_KEY ? 0 : DISTINCT_KEYS, "keyDistributor");
    if (keys == KeyDistributor.KEY_ROUND_ROBIN) {
      notes.accept("KEY_ROUND_ROBIN: mqlab draws its keys at random, not in turn.");
    }
  }

  private void payload() {
    long size = required("messageSize");
    if (parsed("useRandomizedPayloads", OptionReader::yesOrNo).orElse(false)) {
      set(Option.SIZE, size, "messageSize");
      BigDecimal random = parsed("randomBytesRatio", OmbWorkload::ratio).orElse(BigDecimal.ZERO);
      set(
          Option.COMPRESSIBILITY,
          BigDecimal.ONE.subtract(random).stripTrailingZeros().toPlainString(),
          "randomBytesRatio");
      if (optional("randomizedPayloadPoolSize") > 0) {
        notes.accept(
            "randomizedPayloadPoolSize is not applied: mqlab's payloads do not repeat within a"
                + " batch, so with compression on they may compress less than the benchmark's.");
      }
    } else if (flags.has(Option.SIZE)
        || flags.has(Option.COMPRESSIBILITY)
        || flags.has(Option.PAYLOAD_FILE)) {
      set(Option.SIZE, size, "messageSize");
    } else {
      OptionValue named =
          file.get("payloadFile")
              .orElseThrow(() -> missing("'payloadFile' or 'useRandomizedPayloads: true'"));
      set(Option.PAYLOAD_FILE, OmbPayload.find(named, file.path(), size), "payloadFile");
      notes.accept(
          ("The payload file is sent unaltered, so each message also has a header that accounts"
                  + " for it. With '--size %s' there is none.")
              .formatted(size));
    }
  }

  private void rateAndLength() {
    long rate = optional("producerRate");
    // --rate asks for less load, and a search would go on to overload the cluster.
    boolean search = rate == 0 && !flags.has(Option.RATE);
    set(Option.MODE, search ? "stress" : "bench", "producerRate");
    set(Option.RATE, rate == 0 ? FIRST_SEARCHED_RATE : rate, "producerRate");
    if (flags
        .optional(Option.MODE, text -> Names.normalize(text).equals("stress"))
        .orElse(search)) {
      notes.accept(
          "This is a search for the rate, which mqlab does in steps and ends when it has found it."
              + " testDurationMinutes is not applied; --duration sets the length of each step.");
    } else {
      set(Option.DURATION, required("testDurationMinutes") + "m", "testDurationMinutes");
    }
    if (!backlog(rate)) {
      // The benchmark's unwritten minute of warm-up would swamp a run that flags have shortened.
      boolean shortened = flags.has(Option.DURATION) || flags.has(Option.MESSAGES);
      parsed("warmupDurationMinutes", whole(0))
          .or(() -> shortened ? Optional.empty() : Optional.of(1L))
          .ifPresent(minutes -> set(Option.WARMUP, minutes + "m", "warmupDurationMinutes"));
    }
  }

  /** Returns whether the workload has one. */
  private boolean backlog(long rate) {
    long gibibytes = optional("consumerBacklogSizeGB");
    if (gibibytes == 0) {
      return false;
    }
    if (rate == 0) {
      throw new BadInputException("a backlog is built at a fixed rate, but producerRate is 0.")
          .at(place("consumerBacklogSizeGB"));
    }
    // The benchmark counts a message once for each subscription that has yet to read it.
    long groups = Math.max(1, optional("subscriptionsPerTopic"));
    set(
        Option.BACKLOG,
        gibibytes % groups == 0 ? gibibytes / groups + "GiB" : (gibibytes << 30) / groups + "B",
        "consumerBacklogSizeGB");
    notes.accept(
        "mqlab builds the backlog from the start, with no warm-up, and testDurationMinutes is the"
            + " least length of the whole run, not a time after the drain.");
    if (parsed("backlogDrainRatio", OmbWorkload::ratio).orElse(BigDecimal.ONE).doubleValue() < 1) {
      notes.accept("backlogDrainRatio is not applied: mqlab drains the whole backlog.");
    }
    return true;
  }

  private long required(String key) {
    return parsed(key, whole(1)).orElseThrow(() -> missing("'" + key + "'"));
  }

  /** The benchmark takes a number that is left out as 0. */
  private long optional(String key) {
    return parsed(key, whole(0)).orElse(0L);
  }

  private <T> Optional<T> parsed(String key, Function<String, T> parser) {
    try {
      return file.get(key).map(value -> parser.apply(value.text()));
    } catch (BadInputException e) {
      throw e.at(place(key));
    }
  }

  private void set(Option option, Object text, String key) {
    draft = draft.with(option, new OptionValue(text.toString(), place(key)));
  }

  /** The count is already known to be whole, so all that can be wrong with it is its size. */
  private void setLimited(Option option, long count, String key, boolean forEachTopic) {
    String place =
        "%s%s is past a limit (scale down with "
                .formatted(place(key), forEachTopic ? " for all the topics" : "")
            + (forEachTopic ? "--topics or --" : "--")
            + option.key()
            + ")";
    draft = draft.with(option, new OptionValue(Long.toString(count), place));
  }

  private String place(String key) {
    return file.get(key).map(OptionValue::place).orElse(file.path() + ": the default " + key);
  }

  private BadInputException missing(String what) {
    return new BadInputException(file.path() + ": an OpenMessaging workload needs " + what + ".");
  }

  private static Function<String, Long> whole(int least) {
    return OptionReader.wholeBetween(least, Integer.MAX_VALUE);
  }

  private static BigDecimal ratio(String text) {
    double ratio = Units.number(text);
    if (ratio > 1) {
      throw new BadInputException("'" + text + "' must be from 0 to 1.");
    }
    return BigDecimal.valueOf(ratio);
  }
}

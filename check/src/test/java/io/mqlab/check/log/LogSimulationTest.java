package io.mqlab.check.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A correct log, with everything that such a log may do, and the same with one message harmed. */
class LogSimulationTest {
  private static final int SEEDS = 300;

  @Test
  void aCorrectLogNeverFails() {
    Set<LogAnomaly> seen = EnumSet.noneOf(LogAnomaly.class);
    for (int seed = 0; seed < SEEDS; seed++) {
      LogReport report =
          new LogChecker(Guarantee.ORDERED).examine(new World(seed, Defect.NONE).run());
      assertThat(report.result().verdict())
          .as("seed %s: %s", seed, report.result().explanation())
          .isEqualTo(Verdict.PASS);
      report.observations().forEach(it -> seen.add(it.anomaly()));
    }
    assertThat(seen)
        .containsExactlyInAnyOrder(
            LogAnomaly.DUPLICATED,
            LogAnomaly.REPEATED,
            LogAnomaly.REPEATED_AFTER_REASSIGNMENT,
            LogAnomaly.REPEATED_BY_ANOTHER,
            LogAnomaly.COPIED);
  }

  @ParameterizedTest
  @CsvSource({"ERASE, erased", "SKIP, skipped", "TRUNCATE, truncated"})
  void oneAffectedMessageIsFoundAmongAllThat(Defect defect, String anomaly) {
    for (int seed = 0; seed < SEEDS / 10; seed++) {
      Map<String, Object> details = Expect.of(new World(seed, defect).run()).result().details();
      for (String kind : List.of("erased", "skipped", "truncated")) {
        assertThat(details)
            .as("seed %s", seed)
            .containsEntry(kind + "Count", kind.equals(anomaly) ? 1L : 0L);
      }
    }
  }

  enum Defect {
    NONE,
    ERASE,
    SKIP,
    TRUNCATE
  }

  private static final class World {
    private static final int PARTITIONS = 2;
    private static final int PRODUCERS = 3;
    private static final int FIRST_CONSUMER = 3;
    private static final long MARKER = -1;
    private static final long VICTIM = 1_000_000;

    private record Write(int partition, long value) {}

    private final Random random;
    private final Defect defect;
    private final boolean tellsOffsets;
    private final LogScript script = new LogScript();
    private final List<List<Long>> log = List.of(new ArrayList<>(), new ArrayList<>());
    private final List<Write> inFlight = new ArrayList<>();
    private final int[] processes = {0, 1, 2};
    private final int[] committed = new int[PARTITIONS];
    private final int[] owners = {FIRST_CONSUMER, FIRST_CONSUMER + 1};
    private final int[] positions = new int[PARTITIONS];

    /** A former owner that reads on until it hears of the rebalance, and how far it is. */
    private final int[] zombies = {-1, -1};

    private final int[] zombiePositions = new int[PARTITIONS];
    private long nextValue;

    World(int seed, Defect defect) {
      this.random = new Random(seed);
      this.defect = defect;
      this.tellsOffsets = seed % 4 != 0;
    }

    History run() {
      Arrays.stream(owners).forEach(script::reassign);
      for (int step = 0; step < 200; step++) {
        int partition = random.nextInt(PARTITIONS);
        if (step == 100) {
          script.in(partition).send(8, VICTIM, append(partition, VICTIM));
        }
        switch (random.nextInt(12)) {
          case 0, 1, 2 -> send(random.nextInt(PRODUCERS), partition);
          case 3 -> append(partition, MARKER);
          case 4 -> landLate();
          case 5 -> committed[partition] = positions[partition];
          case 6 -> rebalance(partition);
          case 7 -> pollAsZombie(partition);
          default ->
              positions[partition] = poll(owners[partition], partition, positions[partition]);
        }
      }
      for (int partition = 0; partition < PARTITIONS; partition++) {
        while (positions[partition] < log.get(partition).size()) {
          positions[partition] = poll(owners[partition], partition, positions[partition]);
        }
      }
      landLate();
      int start = tellsOffsets && defect == Defect.NONE ? random.nextInt(committed[0] + 1) : 0;
      if (start > 0) {
        script.in(0).retainedFrom(start);
      }
      return script
          .read(Op.Type.OK, Map.of(0, remains(0, start), 1, remains(1, 0)))
          .drain(Op.Type.OK, Map.of())
          .history();
    }

    private void send(int producer, int partition) {
      long value = nextValue++;
      int kind = random.nextInt(10);
      if (kind == 0) {
        script.send(processes[producer], value, Op.Type.FAIL);
        return;
      }
      // An attempt whose answer was lost has landed, or is still on its way.
      if (random.nextInt(5) == 0) {
        append(partition, value);
      }
      if (random.nextInt(5) == 0) {
        inFlight.add(new Write(partition, value));
      }
      if (kind == 1) {
        script.send(processes[producer], value, Op.Type.INFO);
        processes[producer] += 10;
      } else {
        int offset = append(partition, value);
        script
            .in(partition)
            .sendFor(producer, processes[producer], value, tellsOffsets ? offset : -1);
      }
    }

    private void landLate() {
      if (!inFlight.isEmpty()) {
        Write write = inFlight.remove(random.nextInt(inFlight.size()));
        append(write.partition(), write.value());
      }
    }

    private void rebalance(int partition) {
      dismissZombie(partition);
      int next = FIRST_CONSUMER + random.nextInt(3);
      if (next != owners[partition]) {
        zombies[partition] = owners[partition];
        zombiePositions[partition] = positions[partition];
      }
      script.reassign(next);
      owners[partition] = next;
      positions[partition] = committed[partition];
    }

    private void pollAsZombie(int partition) {
      if (random.nextInt(4) == 0) {
        dismissZombie(partition);
      } else if (zombies[partition] >= 0) {
        zombiePositions[partition] =
            poll(zombies[partition], partition, zombiePositions[partition]);
      }
    }

    private void dismissZombie(int partition) {
      if (zombies[partition] >= 0) {
        script.reassign(zombies[partition]);
      }
      zombies[partition] = -1;
    }

    private int poll(int consumer, int partition, int offset) {
      if (offset == log.get(partition).size()) {
        return offset;
      }
      long value = log.get(partition).get(offset);
      if (value != MARKER
          && !(value == VICTIM && (defect == Defect.ERASE || defect == Defect.SKIP))) {
        script.in(partition).poll(consumer, value, offset);
      }
      return offset + 1;
    }

    private int append(int partition, long value) {
      log.get(partition).add(value);
      return log.get(partition).size() - 1;
    }

    private Map<Long, Long> remains(int partition, int start) {
      Map<Long, Long> found = new LinkedHashMap<>();
      for (int offset = start; offset < log.get(partition).size(); offset++) {
        long value = log.get(partition).get(offset);
        if (value != MARKER
            && !(value == VICTIM && (defect == Defect.ERASE || defect == Defect.TRUNCATE))) {
          found.put((long) offset, value);
        }
      }
      return found;
    }
  }
}

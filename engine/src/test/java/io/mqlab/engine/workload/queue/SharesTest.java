package io.mqlab.engine.workload.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.Load;
import io.mqlab.engine.RunClock;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.workload.LoadSchedule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SharesTest {
  @Property(tries = 100, seed = "8")
  void theShardsSharesAddUpToTheWholeLoad(@ForAll long seed) {
    Random random = new Random(seed);
    int count = 1 + random.nextInt(8);
    Load load =
        new Load(
            Optional.of(Duration.ofMillis(1 + random.nextInt(3000))),
            random.nextBoolean() ? OptionalLong.empty() : OptionalLong.of(1 + random.nextInt(2000)),
            Duration.ZERO,
            OptionalDouble.of(1 + random.nextInt(2000)),
            null,
            0,
            1 + random.nextInt(9),
            random.nextInt(5),
            1 + random.nextInt(3),
            OptionalLong.empty(),
            Duration.ZERO,
            Integer.MAX_VALUE);
    List<Shard> shards = IntStream.range(0, count).mapToObj(it -> new Shard(it, count)).toList();
    RunClock afterTheEnd = new RunClock(Clock.SYSTEM);
    afterTheEnd.plan(Clock.SYSTEM.nanos() - Duration.ofMinutes(1).toNanos());
    LoadSchedule schedule = new LoadSchedule(load, false, afterTheEnd);

    List<Integer> producers =
        shards.stream().flatMap(it -> it.producers(load.producers()).stream()).sorted().toList();

    assertThat(producers).isEqualTo(IntStream.range(0, load.producers()).boxed().toList());
    for (int group : IntStream.range(0, load.groups()).toArray()) {
      assertThat(shards.stream().flatMap(it -> it.members(load, group).stream()).sorted())
          .isEqualTo(IntStream.range(0, load.consumers()).boxed().toList());
    }
    var clients =
        shards.stream()
            .mapToInt(
                it ->
                    it.producers(load.producers()).size()
                        + it.consumers(load.producers(), load.readingGroups() * load.consumers()))
            .summaryStatistics();
    assertThat(clients.getMax() - clients.getMin()).isLessThanOrEqualTo(1);
    assertThat(
            producers.stream()
                .mapToLong(it -> schedule.unsent(it, load.producers(), 0, (waited, many) -> {}))
                .sum())
        .isEqualTo(schedule.unsent(0, (waited, many) -> {}));
  }
}

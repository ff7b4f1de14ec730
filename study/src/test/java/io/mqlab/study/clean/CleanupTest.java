package io.mqlab.study.clean;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.ability.clean.Cleaner;
import io.mqlab.ability.clean.HeartbeatValue;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which runs count as ended. Those from another machine cannot be staged on a real broker. */
class CleanupTest implements Clock, Cleaner {
  private static final String RUN = "mqlab-00000000000000aa";
  private static final String OTHER = "mqlab-00000000000000bb";
  private static final Item TOPIC = new Item(RUN, "topic", RUN + "-0");
  private static final Item MEMBERS = new Item(RUN, "group", RUN + "-group-0", true, List.of());

  private final List<String> lines = new ArrayList<>();
  private final List<Item> items = new ArrayList<>(List.of(TOPIC));
  private Runnable meanwhile = () -> {};
  private boolean deniesTopics;
  private long now;

  @Test
  void aProcessThatIsGoneFromThisMachineHasEndedWhateverTheBrokerCounts() {
    items.addAll(List.of(heartbeat(RUN, 1, killedHere()), MEMBERS));

    assertThat(clean()).isTrue();

    assertThat(items).isEmpty();
    assertThat(lines).last().isEqualTo("  removed key " + RUN + "-alive-00000001");
  }

  @Test
  void aPausedProcessIsLeftEvenIfTheUserNamesIt() {
    items.add(heartbeat(RUN, 1, HeartbeatValue.now("")));

    assertThat(clean(RUN)).isFalse();

    assertLeft("is still there");
  }

  @Test
  void aNewHeartbeatOutweighsAWrongClockAndAClonedMachine() {
    for (HeartbeatValue value : List.of(afar(Duration.ofDays(2)), killedHere())) {
      Item first = heartbeat(RUN, 1, value);
      HeartbeatValue next =
          new HeartbeatValue(
              value.at().plusSeconds(3),
              value.machine(),
              value.pid(),
              value.started(),
              value.borrowed());
      items.retainAll(List.of(TOPIC));
      items.add(first);
      meanwhile = () -> items.set(1, heartbeat(RUN, 1, next));
      lines.clear();

      clean(RUN);

      assertLeft("it is running");
    }
  }

  @Test
  void oneShardInDoubtKeepsTheWholeRunUntilTheUserNamesIt() {
    items.add(heartbeat(RUN, 1, killedHere()));
    items.add(heartbeat(RUN, 2, afar(Duration.ofHours(3))));
    items.add(heartbeat(RUN, 3, afar(Duration.ofMinutes(30))));

    assertThat(clean()).isTrue();
    assertLeft("silent for 30 minutes");

    assertThat(clean(RUN)).isTrue();
    assertThat(items).isEmpty();
  }

  @Test
  void anHoursSilenceEndsARunUnlessItHasConsumers() {
    items.addAll(List.of(heartbeat(RUN, 1, afar(Duration.ofMinutes(61))), MEMBERS));
    clean();
    assertLeft("it has consumers");

    items.remove(MEMBERS);
    clean();
    assertThat(items).isEmpty();
  }

  @Test
  void aNameAloneOrAnUnreadableHeartbeatProvesNothing() {
    items.add(new Item(RUN, "key", RUN + "-alive-00000001", false, List.of("0 here 1 1 none")));

    clean();

    assertLeft("it has no heartbeat");
  }

  @Test
  void aDeadRunsTopicStaysWhileALiveRunUsesIt() {
    items.add(heartbeat(RUN, 1, killedHere()));
    items.add(heartbeat(OTHER, 1, HeartbeatValue.now(TOPIC.name())));

    clean();

    assertLeft(OTHER + " uses its topic");
  }

  @Test
  void namingOneRunSparesTheOthersAndAWrongNameIsRefused() {
    items.add(heartbeat(RUN, 1, killedHere()));
    assertThatThrownBy(() -> clean(OTHER)).hasMessageContaining("has nothing of " + OTHER);

    items.add(new Item(OTHER, "topic", OTHER + "-0"));
    clean(OTHER);

    assertThat(items).hasSize(2).allMatch(it -> it.run().equals(RUN));
  }

  @Test
  void theHeartbeatStaysForTheNextAttemptIfAnythingElseDoes() {
    items.add(heartbeat(RUN, 1, killedHere()));
    deniesTopics = true;

    assertThat(clean()).isFalse();

    assertThat(items).hasSize(2);
    assertThat(lines).contains("  could not remove " + TOPIC + ": denied.");
  }

  @Test
  void aDryRunRemovesNothing() {
    items.add(heartbeat(RUN, 1, killedHere()));

    new Cleanup(this, Set.of(), true, this, lines::add).perform();

    assertThat(items).hasSize(2);
    assertThat(lines).contains("  would remove " + TOPIC);
  }

  private boolean clean(String... named) {
    return new Cleanup(this, Set.of(named), false, this, lines::add).perform();
  }

  private void assertLeft(String why) {
    assertThat(items).contains(TOPIC);
    assertThat(lines).noneMatch(it -> it.contains("removed")).contains("  left " + TOPIC);
    assertThat(lines.get(0)).contains(why);
  }

  private static Item heartbeat(String run, int process, HeartbeatValue... values) {
    return new Item(
        run,
        "key",
        run + "-alive-0000000" + process,
        false,
        Stream.of(values).map(HeartbeatValue::text).toList());
  }

  /** Its process id has gone to another process since. */
  private static HeartbeatValue killedHere() {
    HeartbeatValue own = HeartbeatValue.now("");
    return new HeartbeatValue(
        own.at(), own.machine(), own.pid(), own.started() - 1, own.borrowed());
  }

  private static HeartbeatValue afar(Duration ago) {
    return new HeartbeatValue(
        Instant.now().minus(ago), new UUID(1, 1), 1, 1, HeartbeatValue.now("").borrowed());
  }

  @Override
  public List<Item> list() {
    return List.copyOf(items);
  }

  @Override
  public void remove(Item item) {
    if (deniesTopics && item.kind().equals("topic")) {
      throw new CannotRunException("denied.");
    }
    items.remove(item);
  }

  @Override
  public void close() {}

  @Override
  public long nanos() {
    return now;
  }

  @Override
  public void pause(long nanos) {
    now += nanos;
    meanwhile.run();
  }
}

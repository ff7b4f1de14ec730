package io.mqlab.engine.run.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.record.ClockSkew;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.ledger.Digest;
import io.mqlab.engine.workload.Peers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ProtocolTest {
  private static final Digest ONE = new Digest(1, 77);
  private static final Scenario SCENARIO =
      new Scenario(
          Mode.BENCH,
          "",
          null,
          "",
          null,
          null,
          new Load(
              Optional.empty(),
              OptionalLong.empty(),
              Duration.ZERO,
              OptionalDouble.empty(),
              null,
              0,
              3,
              3,
              1,
              OptionalLong.empty(),
              Duration.ZERO,
              Integer.MAX_VALUE),
          Optional.empty(),
          null,
          Optional.empty(),
          null,
          null,
          List.of(),
          Duration.ofSeconds(10),
          0,
          null);

  private ShardSimulation simulation = new ShardSimulation(1);
  private final List<Player> players = new ArrayList<>();

  /** A shard that sends one message, and gets one once the next shard's load is over. */
  private final class Player {
    ShardSimulation.Node node;
    Duration load = Duration.ofSeconds(2);
    boolean getsItsMessage = true;
    boolean diesUnderLoad;
    ShardRole part;
    Set<Integer> present;
    Long origin;
    boolean sent;
    boolean booksClosed;
    Peers.Ending ending;
    long leftAt;
    List<Integer> staying;

    Player(int index, int count, String plan, Duration late) {
      players.add(this);
      node = simulation.add(new Shard(index, count), plan, late, this::play);
    }

    private void play(ShardSimulation.Node self) {
      StatusExchange exchange = self.exchange;
      part =
          exchange.config.shard().leads()
              ? new LeaderShard(exchange, SCENARIO, () -> false)
              : new FollowerShard(exchange, () -> false);
      present = part.assemble();
      exchange.report(
          () -> sent ? ONE : Digest.EMPTY, () -> getsItsMessage && allSent() ? ONE : Digest.EMPTY);
      part.agreeOnStart(() -> true, it -> origin = it);
      assertThat(admitted())
          .as("no message flows before every clock is set")
          .allMatch(it -> it.origin != null);
      self.cutOff = diesUnderLoad;
      self.after(load).sleep();
      sent = true;
      ending = part.drain(() -> false, complete -> booksClosed = true);
      leftAt = simulation.now();
      if (ending != Peers.Ending.UNFINISHED) {
        assertThat(admitted().filter(it -> !it.diesUnderLoad))
            .as("no one leaves before all have stopped counting duplicates")
            .allMatch(it -> it.booksClosed);
      }
      staying = part instanceof LeaderShard leader ? leader.dismiss() : List.of();
    }
  }

  @Property(tries = 12, seed = "8")
  void everyRunClockStaysWithinItsStatedErrorAndNoShardLeavesEarly(@ForAll long seed) {
    simulation = new ShardSimulation(seed);
    players.clear();
    Random random = new Random(seed);
    int count = 2 + random.nextInt(3);
    for (int index = 0; index < count; index++) {
      Player player = new Player(index, count, "plan", Duration.ofMillis(random.nextInt(2000)));
      // Some are slower than any time-out.
      player.load = Duration.ofSeconds(random.nextInt(4) == 0 ? 25 : 2);
    }

    simulation.run();

    Player leader = players.get(0);
    assertThat(players).allMatch(it -> it.node.error == null && it.ending == Peers.Ending.COMPLETE);
    assertThat(leader.staying).isEmpty();
    long end = players.stream().mapToLong(it -> it.leftAt).min().orElseThrow() - 500_000_000;
    List<ClockSkew> stated = players.stream().map(it -> it.part.worker().clockError()).toList();
    for (long moment : List.of(end - 2_000_000_000, end)) {
      long[] errors =
          players.stream()
              .mapToLong(
                  it -> it.node.at(moment) - it.origin - (leader.node.at(moment) - leader.origin))
              .toArray();
      for (int index = 0; index < count; index++) {
        assertThat(errors[index])
            .isBetween(stated.get(index).leastNanos(), stated.get(index).mostNanos());
      }
      var range = LongStream.of(errors).summaryStatistics();
      assertThat(range.getMax() - range.getMin())
          .isLessThanOrEqualTo(ClockSkew.widestNanos(stated));
    }
    assertThat(ClockSkew.widestNanos(stated)).as("about two round trips").isLessThan(50_000_000);
  }

  @Test
  void aMessageThatNeverArrivesIsLeftToTheLeaderToProve() {
    Player leader = join(0, 2);
    Player follower = join(1, 2);
    follower.getsItsMessage = false;

    simulation.run();

    assertThat(leader.ending).isEqualTo(Peers.Ending.OPEN);
    assertThat(leader.leftAt).isGreaterThan(follower.leftAt);
  }

  @Test
  void aShardThatFallsSilentProvesNothingAndKeepsItsTopics() {
    Player leader = join(0, 3);
    Player other = join(1, 3);
    Player dead = join(2, 3);
    dead.diesUnderLoad = true;

    simulation.run();

    assertThat(leader.ending).isEqualTo(Peers.Ending.UNFINISHED);
    assertThat(leader.staying).containsExactly(2);
    assertThat(other.node.error).isNull();
    assertThat(dead.ending).isEqualTo(Peers.Ending.UNFINISHED);
    assertThat(dead.part.worker().clockError()).isNull();
  }

  @Test
  void aLateShardIsTurnedAwayAndTheRestGoOn() {
    Player leader = join(0, 3);
    leader.load = Duration.ofSeconds(10);
    join(1, 3);
    Player late = new Player(2, 3, "plan", Duration.ofSeconds(8));

    simulation.run();

    assertThat(leader.present).containsExactlyInAnyOrder(0, 1);
    assertThat(leader.node.error).isNull();
    assertThat(late.node.error).hasMessageContaining("began without this shard");
  }

  @Test
  void twoProcessesCannotBeOneShard() {
    Player leader = join(0, 3);
    Player one = join(1, 3);
    join(1, 3);

    simulation.run();

    assertThat(leader.node.error).hasMessage("two processes were started as shard 1.");
    assertThat(one.node.error)
        .hasMessageContaining("shard 0 gave up before the load began: two processes");
  }

  @Test
  void shardsWithDifferentScenariosDoNotStart() {
    join(0, 2);
    new Player(1, 2, "another plan", Duration.ZERO);

    simulation.run();

    assertThat(players)
        .allSatisfy(it -> assertThat(it.node.error).hasMessageContaining("has another scenario"));
  }

  @Test
  void theLeaderOutstaysAShardThatItRefused() {
    List<ShardSimulation.Node> left = new ArrayList<>();
    ShardSimulation.Node refused =
        simulation.add(
            new Shard(1, 2),
            "another plan",
            Duration.ZERO,
            self -> {
              self.after(Duration.ofSeconds(20)).sleep();
              left.add(self);
            });
    ShardSimulation.Node first =
        simulation.add(
            new Shard(0, 2),
            "plan",
            Duration.ZERO,
            self -> {
              LeaderShard leader = new LeaderShard(self.exchange, SCENARIO, () -> false);
              assertThatThrownBy(leader::assemble).hasMessageContaining("has another scenario");
              assertThat(leader.dismiss()).isEmpty();
              left.add(self);
            });

    simulation.run();

    assertThat(left).containsExactly(refused, first);
  }

  private Player join(int index, int count) {
    return new Player(index, count, "plan", Duration.ZERO);
  }

  private Stream<Player> admitted() {
    return players.stream().filter(it -> it.present != null);
  }

  private boolean allSent() {
    return admitted().allMatch(it -> it.sent);
  }
}

package io.mqlab.engine.run.shard;

import io.mqlab.ability.Sharing;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Session;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.engine.Run;
import io.mqlab.engine.RunClock;
import io.mqlab.engine.Teardown;
import io.mqlab.engine.cluster.ClusterUnderTest;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.ledger.Ledger;
import io.mqlab.engine.workload.Peers;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Finds a run's other shards through the broker, keeps in step with them, and leaves in order. */
public final class ShardGroup implements Peers {
  // Well within the time for which shard 0 waits for the consumers.
  private static final Duration LOOKUP_TIME = Duration.ofSeconds(45);
  private static final Duration GROUP_POLL_INTERVAL = Duration.ofMillis(100);

  private final Run run;
  private final ShardConfig config;
  private final Map<String, String> environment;
  private final Sharing sharing;
  private final Target.Running url;
  private final StatusExchange exchange;
  private final ShardRole shardRole;
  private Set<Integer> present = Set.of();
  private Consumer<Boolean> beforeLeaving = complete -> {};

  public ShardGroup(Run run, ShardConfig config, Map<String, String> environment) {
    Scenario scenario = run.scenario();
    this.run = run;
    this.config = config;
    this.environment = environment;
    this.sharing = ShardRules.check(run.resolved(), config.shard().count());
    this.url = (Target.Running) scenario.target();
    this.exchange =
        new StatusExchange(config, config.plan(scenario), scenario.drainTimeout(), run.clock());
    this.shardRole =
        config.shard().leads()
            ? new LeaderShard(exchange, scenario, run.interrupted())
            : new FollowerShard(exchange, run.interrupted());
  }

  public ClusterUnderTest join(Teardown teardown) {
    run.note("Connecting to " + url + " as shard " + config.shard());
    return new ClusterUnderTest(
        shardRole instanceof LeaderShard leader
            ? lead(leader, teardown)
            : follow((FollowerShard) shardRole, teardown));
  }

  private Session lead(LeaderShard leader, Teardown teardown) {
    Optional<Sharing.Shared> earlier = find(this::joinCoordination);
    if (earlier.isPresent()) {
      earlier.get().close();
      throw new BadInputException(
          "the topics of this --run-id exist already ("
              + run.name()
              + "-*): shard 0 is running, or an earlier run left them. Give a new id.");
    }
    // The coordination topic comes second, so a shard that finds it will find the rest.
    Sharing.Shared load = sharing.connect(run.scenario(), url, run.name(), Sharing.Role.OWNER);
    teardown.add(load::close);
    Sharing.Shared coordination =
        exchangeStatusOn(connectCoordination(Sharing.Role.OWNER), teardown);
    teardown.add(
        () -> {
          List<String> staying = leader.dismiss().stream().map(String::valueOf).toList();
          if (!staying.isEmpty()) {
            load.keep();
            coordination.keep();
            throw leftovers(Words.list(staying));
          }
        });
    assemble();
    return load;
  }

  private Session follow(FollowerShard shard, Teardown teardown) {
    Deadline deadline = config.joinDeadline(run.clock());
    Optional<Sharing.Shared> coordination =
        TopicLookup.until(deadline, run.interrupted(), () -> find(this::joinCoordination));
    if (coordination.isEmpty()) {
      throw new CannotRunException(
          "found no shard 0 with this --run-id on %s. It has not started, or has already ended."
              .formatted(url));
    }
    exchangeStatusOn(coordination.get(), teardown);
    // A process that is no member must not take a single message.
    assemble();
    teardown.add(
        () -> {
          if (shard.lostLeader()) {
            throw leftovers("0");
          }
        });
    // News of a topic can reach one broker after another.
    Supplier<Sharing.Shared> visit =
        () -> sharing.connect(run.scenario(), url, run.name(), Sharing.Role.PARTICIPANT);
    Session load =
        TopicLookup.until(run.clock().after(LOOKUP_TIME), run.interrupted(), () -> find(visit))
            .orElseThrow(
                () -> new CannotRunException("the topics that shard 0 made are not there."));
    teardown.add(load::close);
    return load;
  }

  private Sharing.Shared exchangeStatusOn(Sharing.Shared session, Teardown teardown) {
    teardown.add(session::close);
    teardown.add(new CoordinationTopic(session, exchange)::close);
    return session;
  }

  private void assemble() {
    run.progress().begin("Waiting for the other shards");
    present = shardRole.assemble();
    List<String> absent =
        IntStream.range(0, config.shard().count())
            .filter(index -> !present.contains(index))
            .mapToObj(String::valueOf)
            .toList();
    if (!absent.isEmpty()) {
      run.note("Warning: going on without shard " + Words.list(absent));
    }
  }

  @Override
  public Shard shard() {
    return config.shard();
  }

  @Override
  public Ledger ledger(RunPlan plan, RunFolder folder) {
    Ledger ledger = new Ledger(plan, shard(), true, folder);
    exchange.report(ledger::acknowledgedSoFar, ledger::deliveredSoFar);
    beforeLeaving = ledger::endStrictCounting;
    return ledger;
  }

  @Override
  public boolean joined(MessageSession session, int group) {
    Load load = run.scenario().load();
    int here = shard().members(load, group).size();
    int everywhere =
        present.stream()
            .mapToInt(index -> new Shard(index, shard().count()).members(load, group).size())
            .sum();
    if (here == 0 || ((Sharing.Shared) session).settled(group, here, everywhere)) {
      return true;
    }
    run.clock().after(GROUP_POLL_INTERVAL).sleep();
    return false;
  }

  @Override
  public void agreeOnStart(BooleanSupplier ready, RunClock clock) {
    shardRole.agreeOnStart(ready, clock::plan);
  }

  @Override
  public Optional<String> stopRequest() {
    return shardRole.stopRequest();
  }

  @Override
  public void requestStop(String why) {
    exchange.requestStop(why);
  }

  @Override
  public Peers.Ending drain(boolean disturbed, BooleanSupplier giveUp) {
    exchange.reportDisturbed(disturbed);
    return shardRole.drain(giveUp, beforeLeaving);
  }

  @Override
  public boolean disturbed() {
    return exchange.anotherWasDisturbed();
  }

  @Override
  public Optional<Observations.Worker> worker() {
    return Optional.of(shardRole.worker());
  }

  private static Optional<Sharing.Shared> find(Supplier<Sharing.Shared> connect) {
    try {
      return Optional.of(connect.get());
    } catch (Sharing.Absent e) {
      return Optional.empty();
    }
  }

  private Sharing.Shared joinCoordination() {
    return connectCoordination(Sharing.Role.PARTICIPANT);
  }

  /** One partition, and a group of one for each shard. */
  private Sharing.Shared connectCoordination(Sharing.Role role) {
    ScenarioDraft whole = run.resolved().draft();
    ScenarioDraft draft =
        ScenarioDraft.EMPTY.with(Option.GROUPS, String.valueOf(config.shard().count()));
    for (Option kept : List.of(Option.MODE, Option.TARGET, Option.REPLICAS)) {
      draft = whole.has(kept) ? draft.with(kept, whole.get(kept).orElseThrow()) : draft;
    }
    Scenario coordination =
        Resolver.resolve(draft, environment, (target, plugIn) -> run.broker())
            .scenario()
            .withSettings(sharing.controlSettings(run.scenario().settings()));
    try {
      return sharing.connect(coordination, url, run.name() + "-talk", role);
    } catch (CannotRunException e) {
      throw role == Sharing.Role.PARTICIPANT && !String.valueOf(e.getMessage()).contains(run.name())
          ? e
          : new CannotRunException(
              "the shards talk through a small topic of their own, even with --topic, but "
                  + e.getMessage(),
              e);
    }
  }

  private CannotRunException leftovers(String shards) {
    return new CannotRunException(
        ("left in place the topics and groups whose names start with %s, since shard %s fell silent"
                + " and may still be using them. Once it has ended, 'mqlab clean' removes them.")
            .formatted(run.name(), shards));
  }
}

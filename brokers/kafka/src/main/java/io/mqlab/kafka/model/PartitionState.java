package io.mqlab.kafka.model;

import io.mqlab.ability.model.FormalModel;
import io.mqlab.ability.model.Term;
import io.mqlab.api.Names;
import java.util.ArrayList;
import java.util.List;

/**
 * A state of the specification. Replicas are numbered from 1, and 0 is none.
 *
 * @param leader like the sets and the epoch, as the controller has it
 */
record PartitionState(
    List<Replica> replicas,
    int leader,
    int lastLeader,
    int epoch,
    List<Integer> isr,
    List<Integer> elr,
    List<Integer> fenced,
    int sent,
    List<Integer> acked) {

  enum Status {
    UP,
    CUT,
    PAUSED,
    KILLED,
    OFF
  }

  record Entry(int message, int epoch) {}

  /** It {@code leads} in the epoch that it last heard of, or in 0 if it does not. */
  record Replica(
      int id,
      Status status,
      List<Entry> log,
      int flushed,
      int hw,
      int leads,
      List<Integer> isr,
      List<Integer> fetched) {

    List<Integer> messages() {
      return log.stream().map(Entry::message).toList();
    }
  }

  static PartitionState of(FormalModel.State state) {
    List<Replica> replicas = new ArrayList<>();
    for (Term broker : state.get("broker").items()) {
      replicas.add(
          new Replica(
              replicas.size() + 1,
              Names.parse(Status.class, "status", broker.get("status").text()),
              broker.get("log").items().stream()
                  .map(it -> new Entry(it.get("message").number(), it.get("epoch").number()))
                  .toList(),
              broker.get("flushed").number(),
              broker.get("hw").number(),
              broker.get("leads").number(),
              broker.get("isr").numbers(),
              broker.get("fetched").numbers()));
    }
    Term controller = state.get("ctl");
    return new PartitionState(
        replicas,
        controller.get("leader").number(),
        controller.get("lastLeader").number(),
        controller.get("epoch").number(),
        controller.get("isr").numbers(),
        controller.get("elr").numbers(),
        controller.get("fenced").numbers(),
        state.get("sent").number(),
        state.get("acked").numbers());
  }

  /** The name that a started cluster gives to the broker with this id. */
  static String node(int id) {
    return "n" + id;
  }

  static List<Integer> without(List<Integer> these, List<Integer> those) {
    return these.stream().filter(it -> !those.contains(it)).toList();
  }

  Replica replica(int id) {
    return replicas.get(id - 1);
  }

  /** Acknowledged, and in no log. */
  List<Integer> gone() {
    return without(acked, replicas.stream().flatMap(it -> it.messages().stream()).toList());
  }

  /** Those that break the invariant. */
  List<Integer> lost() {
    return leader != 0 && replica(leader).status() == Status.UP
        ? without(acked, replica(leader).messages())
        : gone();
  }
}

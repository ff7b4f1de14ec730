package io.mqlab.kafka.model;

import static io.mqlab.kafka.model.PartitionState.node;
import static io.mqlab.kafka.model.PartitionState.without;

import io.mqlab.ability.model.TraceStep;
import io.mqlab.api.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts a trace into sentences and pictures. */
record TraceText(Constants constants) {
  List<TraceStep> steps(List<Transition> steps) {
    PartitionState start = steps.get(0).before();
    List<TraceStep> shown = new ArrayList<>();
    String opening =
        node(start.leader()) + " leads, and the in-sync set is " + nodes(start.isr()) + ".";
    shown.add(new TraceStep(opening, Map.of(), picture(start)));
    steps.forEach(it -> shown.add(new TraceStep(sentence(it), Map.of(), picture(it.after()))));
    return shown;
  }

  String loss(PartitionState end) {
    List<Integer> lost = end.lost();
    String acknowledged =
        messages(lost)
            + (lost.size() == 1 ? " was" : " were")
            + (constants.acks().equals("0") ? " counted as sent" : " acknowledged");
    String it = lost.size() == 1 ? "it" : "them";
    return end.gone().containsAll(lost)
        ? acknowledged + ", and no replica has " + it + "."
        : "%s, but the leader, %s, lacks %s. The other replicas will truncate their logs to match."
            .formatted(acknowledged, node(end.leader()), it);
  }

  private String sentence(Transition step) {
    PartitionState before = step.before();
    PartitionState after = step.after();
    int id = step.replica();
    String name = node(id);
    return switch (step.action()) {
      case WRITE -> write(after, id);
      case VANISH ->
          "The producer sends %s, which no broker takes. With acks=0 it does not hear of that."
              .formatted(message(after.sent()));
      case FETCH -> {
        List<Integer> taken = without(after.replica(id).messages(), before.replica(id).messages());
        yield taken.isEmpty()
            ? name + " fetches from " + node(after.leader()) + ", which has nothing new."
            : name + " fetches " + messages(taken) + storage(after.replica(id)) + ".";
      }
      case COMMIT -> commit(before, after, id);
      case TRUNCATE ->
          "%s truncates its log to match the leader's, and drops %s."
              .formatted(name, messages(dropped(step, id)));
      case SHRINK ->
          name + " falls behind, so the leader has it taken out of sync." + sets(before, after);
      case EXPAND -> name + " has caught up." + sets(before, after);
      case FAILOVER, FENCE ->
          "The controller hears nothing from %s, and fences it.%s%s"
              .formatted(name, election(step), sets(before, after));
      case CUT ->
          name + " is cut off from the other brokers and the controller. Clients still reach it.";
      case PAUSE -> name + " is paused.";
      case KILL -> name + " is killed. Its page cache survives.";
      case POWER_CUT ->
          name
              + " loses power"
              + (dropped(step, id).isEmpty()
                  ? "."
                  : ", and with it " + messages(dropped(step, id)) + ", which it had not flushed.");
      case BLACKOUT -> blackout(step);
      case HEAL ->
          name
              + (before.replica(id).status() == PartitionState.Status.CUT
                  ? " reaches the others again."
                  : " resumes.")
              + election(step)
              + sets(before, after);
      case RESTART ->
          name
              + " starts again"
              + (before.elr().contains(id)
                  ? ". It was not shut down cleanly, so it is no longer eligible to lead."
                  : ".")
              + election(step)
              + sets(before, after);
    };
  }

  private String write(PartitionState after, int id) {
    return "The producer sends %s. %s%s appends it%s%s"
        .formatted(
            message(after.sent()),
            node(id),
            after.leader() == id ? "" : ", which does not know that it no longer leads,",
            storage(after.replica(id)),
            switch (constants.acks()) {
              case "0" -> ". With acks=0 the producer waits for no answer.";
              case "1" -> " and, with acks=1, acknowledges it at once.";
              default -> ".";
            });
  }

  private String commit(PartitionState before, PartitionState after, int id) {
    PartitionState.Replica leader = after.replica(id);
    List<Integer> acknowledged = without(after.acked(), before.acked());
    return (leader.isr().size() == 1
            ? node(id) + " is the whole in-sync set, which min.insync.replicas=1 allows, so it"
            : "%s have %s, so "
                    .formatted(
                        nodes(leader.isr()), messages(leader.messages().subList(0, leader.hw())))
                + node(id))
        + " raises the high watermark to "
        + leader.hw()
        + (acknowledged.isEmpty() ? "." : " and acknowledges " + messages(acknowledged) + ".");
  }

  private static String blackout(Transition step) {
    Map<List<Integer>, List<Integer>> losers = new LinkedHashMap<>();
    for (PartitionState.Replica replica : step.after().replicas()) {
      losers
          .computeIfAbsent(dropped(step, replica.id()), it -> new ArrayList<>())
          .add(replica.id());
    }
    losers.remove(List.<Integer>of());
    StringBuilder text = new StringBuilder("Every broker loses power.");
    losers.forEach(
        (lost, ids) -> text.append(" " + nodes(ids) + " had not flushed " + messages(lost) + "."));
    return text.toString();
  }

  private static String election(Transition step) {
    PartitionState before = step.before();
    PartitionState after = step.after();
    if (!step.elects()) {
      return before.leader() != 0 && after.leader() == 0 ? " No replica may lead." : "";
    }
    int elected = after.leader();
    boolean restarted = step.action() == Transition.Action.RESTART;
    List<Integer> eligible = without(before.elr(), restarted ? List.of(step.replica()) : List.of());
    String how;
    if (before.isr().contains(elected)) {
      how = " from the in-sync set.";
    } else if (eligible.contains(elected)) {
      how = " as an eligible leader replica.";
    } else if (before.isr().isEmpty() && eligible.isEmpty() && elected == before.lastLeader()) {
      how = " as the last known leader, since no replica is in sync or eligible.";
    } else {
      how = " though it is not in sync, which unclean.leader.election.enable allows.";
    }
    return " " + node(elected) + " is elected" + how;
  }

  private static String sets(PartitionState before, PartitionState after) {
    List<Integer> newlyEligible = without(after.elr(), before.elr());
    return (before.isr().equals(after.isr())
            ? ""
            : " The in-sync set is now %s."
                .formatted(after.isr().isEmpty() ? "empty" : nodes(after.isr())))
        + (newlyEligible.isEmpty() ? "" : " " + nodes(newlyEligible) + " stays eligible to lead.");
  }

  /** Where power cannot fail, this makes no difference. */
  private String storage(PartitionState.Replica replica) {
    if (!constants.cutsPower()) {
      return "";
    }
    return replica.flushed() == replica.log().size() ? " (flushed)" : " (in the page cache only)";
  }

  private static List<Integer> dropped(Transition step, int id) {
    return without(step.before().replica(id).messages(), step.after().replica(id).messages());
  }

  private static TraceStep.Picture picture(PartitionState state) {
    return new TraceStep.Picture(
        state.replicas().stream().map(TraceText::picture).toList(),
        state.leader() == 0 ? null : node(state.leader()),
        state.epoch(),
        state.isr().stream().map(PartitionState::node).toList(),
        state.elr().stream().map(PartitionState::node).toList(),
        state.acked().stream().map(TraceText::message).toList(),
        state.lost().stream().map(TraceText::message).toList());
  }

  private static TraceStep.Replica picture(PartitionState.Replica replica) {
    return new TraceStep.Replica(
        node(replica.id()),
        switch (replica.status()) {
          case UP -> null;
          case CUT -> "cut off";
          case PAUSED -> "paused";
          case KILLED -> "killed";
          case OFF -> "no power";
        },
        replica.leads() != 0,
        replica.log().stream()
            .map(it -> new TraceStep.Entry(message(it.message()), it.epoch()))
            .toList(),
        replica.hw(),
        replica.flushed());
  }

  private static String message(int number) {
    return "m" + number;
  }

  private static String messages(List<Integer> numbers) {
    return Words.list(numbers.stream().map(TraceText::message).toList());
  }

  private static String nodes(List<Integer> ids) {
    return Words.list(ids.stream().map(PartitionState::node).toList());
  }
}

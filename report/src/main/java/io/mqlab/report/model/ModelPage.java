package io.mqlab.report.model;

import io.mqlab.ability.model.ModelScope;
import io.mqlab.ability.model.TraceStep;
import io.mqlab.ability.model.TraceStep.Picture;
import io.mqlab.api.Words;
import io.mqlab.report.Phrases;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Tone;
import io.mqlab.result.study.ModelResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The report of {@code mqlab model}: the counterexample step by step, and what was checked. */
public record ModelPage(ModelResult result) {
  record Step(String label, String sentence, List<Pair> changes, @Nullable Drawing drawing) {}

  record Pair(String name, String value) {}

  record Group(String title, List<Pair> pairs) {}

  record Drawing(List<Node> nodes, List<Pair> facts, String lost) {}

  /** The {@code kind}s are CSS classes. A log's slots are its entries and its high watermark. */
  record Node(String name, String role, String trouble, String kind, List<Slot> slots) {}

  record Slot(String kind, String text, String epoch, String title) {}

  public String render() {
    return Page.render(
        verdict() + ": model of " + result.subject() + " - mqlab",
        "model.mustache",
        this,
        Map.of(),
        List.of("model.css"));
  }

  static String search(ModelResult result) {
    ModelResult.Search search = result.search();
    List<String> parts = new ArrayList<>();
    Optional.ofNullable(search.states())
        .ifPresent(states -> parts.add(Words.count(states, "distinct state")));
    Optional.ofNullable(search.depth())
        .ifPresent(depth -> parts.add("up to " + Words.count(depth, "step") + " deep"));
    parts.add(Words.seconds(search.tookMs()));
    Optional.ofNullable(result.checker()).ifPresent(parts::add);
    ModelResult.Counterexample trace = result.counterexample();
    return String.join(", ", parts)
        + (trace == null
            ? "."
            : trace.shortest()
                ? ". No counterexample is shorter."
                : ". There may be a shorter counterexample.");
  }

  static String reached(ModelResult result) {
    List<String> parts = new ArrayList<>();
    result
        .reached()
        .forEach(
            (name, count) ->
                parts.add(name + " " + (count == 0 ? "never" : Words.count(count, "time"))));
    return String.join(", ", parts);
  }

  String started() {
    return Phrases.moment(result.startedAt());
  }

  String search() {
    return search(result);
  }

  String reached() {
    return reached(result);
  }

  String verdict() {
    return Phrases.verdict(result.verdict());
  }

  Tone tone() {
    return Tone.of(result.verdict());
  }

  Tone replayTone() {
    return Objects.requireNonNull(result.replay()).outcome() == ModelResult.Outcome.LOST
        ? Tone.BAD
        : Tone.PLAIN;
  }

  String replayLink() {
    return Objects.requireNonNull(result.replay()).messages() == null
        ? ""
        : "./" + ModelResult.Replay.FOLDER + "/report.html";
  }

  List<Step> shownSteps() {
    List<Step> steps = new ArrayList<>();
    for (TraceStep moment : Objects.requireNonNull(result.counterexample()).steps()) {
      Picture picture = moment.partition();
      steps.add(
          new Step(
              steps.isEmpty() ? "Start" : String.valueOf(steps.size()),
              moment.sentence(),
              pairs(moment.changes()),
              picture == null ? null : draw(picture)));
    }
    return steps;
  }

  boolean drawn() {
    return result.terms() != null;
  }

  List<Group> groups() {
    ModelScope terms = result.terms();
    if (terms == null) {
      return List.of();
    }
    List<Group> groups = new ArrayList<>(List.of(new Group("settings", pairs(terms.settings()))));
    if (!terms.notModelled().isEmpty()) {
      groups.add(
          new Group(
              "given, and not modelled",
              terms.notModelled().stream().map(name -> new Pair(name, "")).toList()));
    }
    return groups;
  }

  private static Drawing draw(Picture picture) {
    List<Pair> facts = new ArrayList<>();
    facts.add(
        new Pair(
            "leader",
            picture.leader() == null ? "none" : picture.leader() + ", epoch " + picture.epoch()));
    facts.add(new Pair("in sync", orNone(picture.inSync())));
    if (!picture.eligible().isEmpty()) {
      facts.add(new Pair("eligible", orNone(picture.eligible())));
    }
    facts.add(new Pair("acknowledged", orNone(picture.acknowledged())));
    return new Drawing(
        picture.replicas().stream().map(replica -> node(replica, picture)).toList(),
        facts,
        String.join(", ", picture.lost()));
  }

  private static Node node(TraceStep.Replica replica, Picture picture) {
    String name = replica.name();
    boolean leader = name.equals(picture.leader());
    boolean inSync = picture.inSync().contains(name);
    String role;
    if (leader) {
      role = "leader";
    } else if (replica.leads()) {
      role = "thinks it leads";
    } else {
      role = inSync ? "in sync" : picture.eligible().contains(name) ? "eligible" : "out of sync";
    }
    List<Slot> slots = new ArrayList<>();
    for (TraceStep.Entry entry : replica.log()) {
      boolean flushed = slots.size() < replica.flushed();
      boolean lost = picture.lost().contains(entry.message());
      boolean acknowledged = picture.acknowledged().contains(entry.message());
      slots.add(
          new Slot(
              "message "
                  + (lost ? "lost" : acknowledged ? "acknowledged" : "pending")
                  + (flushed ? " flushed" : ""),
              entry.message(),
              String.valueOf(entry.epoch()),
              (acknowledged ? "acknowledged" : "not acknowledged")
                  + (flushed ? ", flushed" : ", not flushed")));
    }
    int mark = Math.min(replica.highWatermark(), slots.size());
    slots.add(mark, new Slot("watermark", "", "", "high watermark: " + replica.highWatermark()));
    String trouble = Objects.requireNonNullElse(replica.trouble(), "");
    return new Node(
        name,
        role,
        trouble,
        (leader ? "leader" : inSync ? "member" : "outsider") + (trouble.isEmpty() ? "" : " struck"),
        slots);
  }

  private static String orNone(List<String> names) {
    return names.isEmpty() ? "none" : String.join(", ", names);
  }

  private static List<Pair> pairs(Map<String, String> values) {
    return values.entrySet().stream().map(it -> new Pair(it.getKey(), it.getValue())).toList();
  }
}

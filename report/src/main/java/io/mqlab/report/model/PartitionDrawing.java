package io.mqlab.report.model;

import io.mqlab.ability.model.TraceStep;
import io.mqlab.ability.model.TraceStep.Picture;
import io.mqlab.report.page.Pair;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The replicas and their logs at one step of a counterexample. */
record PartitionDrawing(List<Node> nodes, List<Pair> facts, String lost) {
  /** The {@code kind}s are CSS classes. A log's slots are its entries and its high watermark. */
  record Node(String name, String role, String trouble, String kind, List<Slot> slots) {}

  record Slot(String kind, String text, String epoch, String title) {}

  static PartitionDrawing of(Picture picture) {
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
    return new PartitionDrawing(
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
}

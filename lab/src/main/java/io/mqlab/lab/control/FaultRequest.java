package io.mqlab.lab.control;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.scenario.Step;
import io.mqlab.lab.fault.Faults;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What {@code mqlab fault} asks of a cluster that is up.
 *
 * @param steps as the user typed them
 * @param topic whose leader and followers the steps mean
 * @param options the text of the faults' own options, by name
 */
public record FaultRequest(String steps, Optional<String> topic, Map<String, String> options) {
  private static final String PROTOCOL = "mqlab-order-1";
  private static final int LONGEST_TEXT = 10_000;

  /** What leads each line of the answer. All but {@link #TOLD} end it. */
  enum Answer {
    TOLD,
    DONE,
    BAD_INPUT,
    CANNOT_RUN
  }

  /** Its steps, or a refusal of the first that cannot be read. */
  public List<Step> parse() {
    BadInputException.refuseIf(steps.length() > LONGEST_TEXT, "the steps are too long.");
    List<Step> parsed =
        Stream.of(steps.split(",", -1))
            .filter(text -> !text.isBlank())
            .map(text -> Step.parseUntimed(text, Faults::kind))
            .toList();
    BadInputException.refuseIf(parsed.isEmpty(), "give a step, such as 'kill n2' or 'heal'.");
    return parsed;
  }

  void write(DataOutputStream out) throws IOException {
    out.writeUTF(PROTOCOL);
    out.writeUTF(steps);
    out.writeUTF(topic.orElse(""));
    out.writeByte(options.size());
    for (Map.Entry<String, String> option : options.entrySet()) {
      out.writeUTF(option.getKey());
      out.writeUTF(option.getValue());
    }
  }

  static FaultRequest read(DataInputStream in) throws IOException {
    if (!in.readUTF().equals(PROTOCOL)) {
      throw new CannotRunException(
          "another release of mqlab holds this cluster. Use the same one.");
    }
    String steps = in.readUTF();
    Optional<String> topic = Optional.of(in.readUTF()).filter(name -> !name.isEmpty());
    Map<String, String> options = new HashMap<>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      options.put(in.readUTF(), in.readUTF());
    }
    return new FaultRequest(steps, topic, options);
  }
}

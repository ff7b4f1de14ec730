package io.mqlab.ability.clean;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One value of a {@link Heartbeat}. Others can read it, so it has digests in place of names.
 *
 * @param machine the same for processes that can see each other
 * @param started when the process did, in the kernel's ticks, since its id may be used again
 * @param borrowed stands for the name of the user's topic, if the run has one
 */
public record HeartbeatValue(Instant at, UUID machine, long pid, long started, UUID borrowed) {
  private static final String ID = "(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})";
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,15}) " + ID + " (\\d{1,18}) (\\d{1,18}) " + ID);
  private static final long PID = ProcessHandle.current().pid();
  private static final long STARTED = startOf(PID).orElse(0L);
  private static final UUID HERE = thisMachine();

  /** This process's, now. The name is empty if the run makes its own topics. */
  public static HeartbeatValue now(String borrowedTopic) {
    return new HeartbeatValue(Instant.now(), HERE, PID, STARTED, digest(borrowedTopic));
  }

  public static Optional<HeartbeatValue> parse(String text) {
    Matcher form = FORM.matcher(text);
    return form.matches()
        ? Optional.of(
            new HeartbeatValue(
                Instant.ofEpochMilli(Long.parseLong(form.group(1))),
                UUID.fromString(form.group(2)),
                Long.parseLong(form.group(3)),
                Long.parseLong(form.group(4)),
                UUID.fromString(form.group(5))))
        : Optional.empty();
  }

  public String text() {
    return at.toEpochMilli() + " " + machine + " " + pid + " " + started + " " + borrowed;
  }

  /** Whether this process could see the one that wrote it. */
  public boolean fromHere() {
    return machine.equals(HERE);
  }

  /** Whether its process is here, be it running or paused. */
  public boolean processIsHere() {
    return fromHere() && startOf(pid).equals(Optional.of(started));
  }

  public boolean borrows(String topic) {
    return borrowed.equals(digest(topic));
  }

  /** Java's own start time moves when the clock is set, and it takes a zombie for alive. */
  private static Optional<Long> startOf(long pid) {
    try {
      String stat = Files.readString(Path.of("/proc", Long.toString(pid), "stat"), ISO_8859_1);
      String[] afterName = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      return afterName[0].matches("[ZX]")
          ? Optional.empty()
          : Optional.of(Long.parseLong(afterName[19]));
    } catch (IOException noSuchProcess) {
      return Optional.empty();
    }
  }

  /** Containers share a kernel and not their process ids, and users may be hidden from others. */
  private static UUID thisMachine() {
    try {
      return STARTED == 0
          ? UUID.randomUUID()
          : digest(
              Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                  + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                  + System.getProperty("user.name"));
    } catch (IOException notLinux) {
      return UUID.randomUUID();
    }
  }

  private static UUID digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
  }
}

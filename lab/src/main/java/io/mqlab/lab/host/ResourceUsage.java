package io.mqlab.lab.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the system says that a process or this machine is using. Off Linux, only CPU is known. */
public final class ResourceUsage {
  private static final String ESTABLISHED = "01";
  private static final String LISTENING = "0A";
  private static final Pattern SPACES = Pattern.compile("\\s+");

  private ResourceUsage() {}

  public static Optional<Double> cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().map(cpu -> (double) cpu.toNanos() / 1e9);
  }

  public static Optional<Double> residentBytes(ProcessHandle process) {
    return rows(proc(process).resolve("status"))
        .filter(row -> row[0].equals("VmRSS:"))
        .map(row -> Double.parseDouble(row[1]) * 1024)
        .findFirst();
  }

  /** The process's own TCP connections, in and out. */
  public static Optional<Double> connections(ProcessHandle process) {
    return established(process).map(rows -> (double) rows.size());
  }

  /** A TCP connection, as one end sees it. */
  public record Connection(int ownPort, String peerAddress, int peerPort) {}

  /** Those of the process and its descendants. */
  public static List<Connection> connectionsUnder(ProcessHandle process) {
    return Stream.concat(Stream.of(process), process.descendants())
        .flatMap(each -> established(each).orElse(List.of()).stream())
        .map(row -> new Connection(port(row[1]), address(row[2]), port(row[2])))
        .toList();
  }

  private static Optional<List<String[]>> established(ProcessHandle process) {
    try (Stream<Path> descriptors = Files.list(proc(process).resolve("fd"))) {
      Set<String> own = descriptors.map(ResourceUsage::target).collect(Collectors.toSet());
      return Optional.of(
          sockets(process, ESTABLISHED)
              .filter(row -> own.contains("socket:[" + row[9] + "]"))
              .toList());
    } catch (IOException | UncheckedIOException gone) {
      return Optional.empty();
    }
  }

  private static int port(String end) {
    return Integer.parseInt(end.replaceFirst(".*:", ""), 16);
  }

  /** The kernel prints an address as 32-bit words in the processor's byte order. */
  private static String address(String end) {
    byte[] printed = HexFormat.of().parseHex(end.replaceFirst(":.*", ""));
    ByteBuffer address = ByteBuffer.allocate(printed.length).order(ByteOrder.nativeOrder());
    address.asIntBuffer().put(ByteBuffer.wrap(printed).asIntBuffer());
    try {
      return InetAddress.getByAddress(address.array()).getHostAddress();
    } catch (UnknownHostException wrongLength) {
      throw new UncheckedIOException(wrongLength);
    }
  }

  /**
   * Clock ticks, over all cores. Time taken by a hypervisor counts as busy: it was not to be had.
   */
  public record Ticks(double busy, double all) {}

  public static Optional<Ticks> machineTicks() {
    return rows(Path.of("/proc/stat"))
        .filter(row -> row[0].equals("cpu") && row.length > 8)
        .findFirst()
        .map(
            row -> {
              double all = Stream.of(row).skip(1).limit(8).mapToDouble(Double::parseDouble).sum();
              return new Ticks(all - Double.parseDouble(row[4]) - Double.parseDouble(row[5]), all);
            });
  }

  /** For how long the device under a folder has had requests in flight. */
  public static Optional<Double> diskBusySeconds(Path folder) {
    try {
      long device = (Long) Files.getAttribute(folder, "unix:dev");
      long major = (device >> 8) & 0xfff;
      long minor = (device & 0xff) | ((device >> 12) & 0xfff00);
      return rows(Path.of("/sys/dev/block", major + ":" + minor, "stat"))
          .filter(row -> row.length > 9)
          .map(row -> Double.parseDouble(row[9]) / 1000)
          .findFirst();
    } catch (IOException | UnsupportedOperationException unknown) {
      return Optional.empty();
    }
  }

  /** The TCP ports on which anything on this machine listens. */
  public static Set<Integer> listeningPorts() {
    return sockets(ProcessHandle.current(), LISTENING)
        .map(row -> port(row[1]))
        .collect(Collectors.toSet());
  }

  /** Those of the process's whole network namespace. */
  private static Stream<String[]> sockets(ProcessHandle process, String state) {
    return Stream.of("net/tcp", "net/tcp6")
        .flatMap(table -> rows(proc(process).resolve(table)))
        .filter(row -> row.length > 9 && row[3].equals(state));
  }

  private static Path proc(ProcessHandle process) {
    return Path.of("/proc", Long.toString(process.pid()));
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }

  private static Stream<String[]> rows(Path file) {
    try {
      return Files.readAllLines(file).stream().map(line -> SPACES.split(line.strip(), -1));
    } catch (IOException unavailable) {
      return Stream.empty();
    }
  }
}

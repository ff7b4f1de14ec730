package io.mqlab.engine;

import io.mqlab.api.Words;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The facts about this machine that bear on a run's figures. None of them identifies it. */
public final class MachineFacts {
  private MachineFacts() {}

  public static String mqlabVersion() {
    return Objects.requireNonNullElse(
        MachineFacts.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  public static Map<String, String> describe(Map<String, String> cluster) {
    Map<String, String> facts = new LinkedHashMap<>(cluster);
    facts.put("mqlab", mqlabVersion());
    facts.put("java", System.getProperty("java.vm.name") + " " + Runtime.version());
    facts.put("mqlab JVM flags", String.join(" ", tuningFlags()));
    facts.put(
        "system",
        Stream.of("os.name", "os.version", "os.arch")
            .map(System::getProperty)
            .collect(Collectors.joining(" ")));
    facts.put("cores", Integer.toString(Runtime.getRuntime().availableProcessors()));
    if (ManagementFactory.getOperatingSystemMXBean()
        instanceof com.sun.management.OperatingSystemMXBean system) {
      facts.put("memory", Words.bytes(system.getTotalMemorySize()));
    }
    return facts;
  }

  /** This JVM's heap and compiler flags. System properties are left out: they may hold secrets. */
  public static List<String> tuningFlags() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.startsWith("-X") && !flag.contains("/"))
        .toList();
  }

  /** What the launcher gave this JVM for a quick and quiet start, which a child of it needs too. */
  public static List<String> startFlags() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(
            flag ->
                flag.matches(
                    "(-XX:SharedArchiveFile|--enable-native-access|--sun-misc-unsafe-memory-access)=.*"))
        .toList();
  }
}

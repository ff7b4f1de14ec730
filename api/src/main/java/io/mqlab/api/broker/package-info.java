/**
 * What a broker plug-in implements. Give every call a time-out of a few seconds.
 *
 * <h2>A session's abilities</h2>
 *
 * <p>It implements the interface, or lists the objects that do in {@code abilities()}.
 *
 * <ul>
 *   <li>{@code Leaders}: who leads and who is in sync. Without it: no fault on the leader, no
 *       failover times, and no wait for a recovery. Name other faults with {@code --fault}, or in
 *       {@code Broker.defaults}.
 *   <li>{@code Log}: a read from the start, the partitions' bounds, and the rules of retention.
 *       Without it: a message that is delivered and later erased goes unseen.
 *   <li>{@code Advice}: the setting that allows an anomaly, and its remedy. Without it: a failure
 *       names no remedy.
 *   <li>{@code Removals}: the messages that a TTL or a limit removed. Without it: they count as
 *       lost.
 *   <li>{@code Membership}: moving leadership, and removing and adding replicas. Without it: no
 *       fault {@code membership}.
 *   <li>{@code Gauges}: the broker's metrics. Without it: the report has only the processes'.
 *   <li>{@code Disconnections}: when a client lost its connection or its place in its group.
 *       Without it: no warning of those that came outside a fault, its recovery and the 5 s after
 *       that.
 *   <li>{@code Remarks}: findings that only the plug-in can make.
 *   <li>{@code BatchProducer.Factory}: producers that send whole batches. Without it: no {@code
 *       --client wire}.
 *   <li>{@code ConsumerSet.Factory}: consumers that share a thread.
 * </ul>
 *
 * <h2>A broker's abilities</h2>
 *
 * <p>Their interfaces are in {@code mqlab-ability}.
 *
 * <ul>
 *   <li>{@code ClientFormats}: {@code --config}. Without it, each key of the file is a setting of
 *       the scope {@code client}.
 *   <li>{@code ClusterFiles}: {@code --broker-config}.
 *   <li>{@code DriverImport}: OpenMessaging's driver files.
 *   <li>{@code Doctor}: {@code doctor}.
 *   <li>{@code Cleaner.Factory}: {@code clean}.
 *   <li>{@code Sharing}: Many workers.
 *   <li>{@code SafeSettings}: The settings that {@code hunt} may vary, and the faults that destroy
 *       data.
 *   <li>{@code FormalModel}: {@code model}.
 *   <li>{@code Durability}: {@code --durability}.
 * </ul>
 *
 * <h2>Nodes</h2>
 *
 * <ul>
 *   <li>{@code install} is given {@code Artifacts}: programs, Maven jars and Debian packages. It
 *       may use the network. From {@code deploy} on, the plug-in may run in a second JVM that
 *       reaches only the nodes, and all that it is handed is the {@code Installation}.
 *   <li>Bind {@code Host.address()} and {@code Host.port(usual)}, or {@code Host.endpoint(usual)}
 *       for both. Commands start in {@code Host.directory()}. Keep all data there: that is what a
 *       power cut or a full disk strikes, and what is removed afterwards.
 *   <li>Give peers and clients only {@code Host.advertised(usual)}, and say so by an empty {@code
 *       Broker.relayObstacle}. The relay can then carry the traffic. Without that there is no
 *       delay, and no partition without namespaces.
 *   <li>For {@code --set n2.KEY=VALUE}, build each node from {@code Scenario.onNode(name)}, and
 *       return true from {@code Broker.takesNodeSettings}. Otherwise such a setting is refused.
 *   <li>For {@code mqlab up}, the {@code Broker} needs the ability {@code OutsideClients}, and the
 *       deployment needs {@code open}. For {@code --app}, the {@code OpenCluster} must also give an
 *       {@code AppSession}. The ability {@code Requests} allows the faults on single requests, and
 *       {@code ClientReleases} allows {@code --client-version}.
 *   <li>{@code Deployment.data} allows failing disks, and {@code finalizeUpgrade} completes an
 *       upgrade. {@code Broker.roles} and {@code Deployment.holder} let faults aim at a controller
 *       or a coordinator.
 *   <li>A host may be another machine. So take the server's paths from {@code
 *       Host.copyOf(installation)}, reach its files only through {@code Host}, and list in the
 *       {@code Installation} all that has to be uploaded. {@code deploy} and {@code nodes} are then
 *       first called on stand-ins, to learn the ports. Ask for every port on which nodes talk to
 *       each other: a partition cuts no others, and proves nothing if it finds one in use.
 *   <li>For a server on the JVM, {@code JavaServer} builds the command line and the text of a
 *       properties file.
 *   <li>The server runs in the foreground. It gets SIGKILL, SIGSTOP and SIGCONT along with its
 *       children, and it alone gets {@code NodePlan.stopSignal} ({@code TERM}, {@code INT} or
 *       {@code HUP}) for a graceful restart. After a fault the same command starts it again.
 *   <li>Whatever the commands print becomes {@code logs/NODE.log}. If the server can log only to a
 *       file, add {@code tail -F FILE} to the plan's companions. A power cut mounts the folder
 *       anew, and {@code tail} may not follow the file after that.
 * </ul>
 *
 * <h2>A workload of your own</h2>
 *
 * <ul>
 *   <li>The {@code Generator} gives each worker's next operation, from that worker's seeded
 *       randomness, and the final operations that follow the heal. mqlab calls it from one thread
 *       at a time.
 *   <li>{@code Generator.showsProgress} names the writes, of which one must succeed after the last
 *       heal. By default that is every operation but {@code :read}.
 *   <li>Each {@code Checker} reads the {@code History} as it comes back from the file, where
 *       integers are {@code Long} and a map's keyword keys are strings. The built-in checkers and
 *       models can be used too.
 *   <li>A checker that fails becomes a critical finding under its name, and the report's timeline
 *       opens on its witness. To tell several anomalies apart, put a map from rule to evidence in
 *       its details under {@code CheckResult.ANOMALIES}. {@code OperationSession.explain} can add
 *       the setting at fault and a remedy.
 *   <li>{@code mqlab check --plugin JAR RUN} judges such a history again.
 * </ul>
 */
@NullMarked
package io.mqlab.api.broker;

import org.jspecify.annotations.NullMarked;

package dev.millrace.operator.reconcile;

import dev.millrace.operator.autoscale.Autoscaler;
import dev.millrace.operator.client.WorkerClient;
import dev.millrace.operator.handover.Action;
import dev.millrace.operator.handover.Decision;
import dev.millrace.operator.handover.Handover;
import dev.millrace.operator.handover.Observation;
import dev.millrace.operator.model.JobDefaults;
import dev.millrace.operator.model.JobModel;
import dev.millrace.operator.model.Names;
import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.Savepoint;
import dev.millrace.operator.resource.StreamingJob;
import dev.millrace.runtime.control.ControlApi;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Observes a job, asks {@link Handover} what to do, does it and reports. It never waits. */
@ControllerConfiguration(
    name = "streamingjob",
    finalizerName = "millrace.dev/savepoint",
    fieldManager = "millrace-operator")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 15_000)
public final class JobReconciler implements Reconciler<StreamingJob>, Cleaner<StreamingJob> {
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(5);

  // Workers cannot call the operator, so it asks them: often only while something is under way.
  private static final Duration AFTER_A_STEP = Duration.ofMillis(50);
  private static final Duration WHILE_WORKING = Duration.ofMillis(300);
  private static final Duration WHILE_STRUGGLING = Duration.ofSeconds(2);

  private final KubernetesClient client;
  private final JobDefaults defaults;
  private final Masks masks;
  private final Refusals refusals;
  private final WorkerClient workers =
      new WorkerClient(ControlApi.DEFAULT_CONTROL_PORT, CALL_TIMEOUT);
  private final Tokens tokens;
  private final JobMetrics metrics;
  private final Autoscaler autoscaler;

  public JobReconciler(
      KubernetesClient client,
      JobDefaults defaults,
      Autoscaler autoscaler,
      PrometheusMeterRegistry registry) {
    this.client = client;
    this.defaults = defaults;
    this.refusals = new Refusals(client);
    this.masks = new Masks(client);
    this.autoscaler = autoscaler;
    this.tokens = new Tokens(client);
    this.metrics = new JobMetrics(registry);
  }

  @Override
  public List<EventSource<?, StreamingJob>> prepareEventSources(
      EventSourceContext<StreamingJob> context) {
    return List.of(
        watch(StatefulSet.class, context),
        watch(Pod.class, context),
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(Savepoint.class, StreamingJob.class)
                .withNamespacesInheritedFromController()
                .withSecondaryToPrimaryMapper(
                    (Savepoint savepoint) ->
                        Set.of(
                            new ResourceID(
                                savepoint.getSpec().job(), savepoint.getMetadata().getNamespace())))
                .build(),
            context));
  }

  @Override
  public UpdateControl<StreamingJob> reconcile(StreamingJob job, Context<StreamingJob> context) {
    JobStatus before = job.getStatus();
    Decision decision = step(job, context);
    return UpdateControl.<StreamingJob>noUpdate().rescheduleAfter(pause(before, decision, context));
  }

  @Override
  public DeleteControl cleanup(StreamingJob job, Context<StreamingJob> context) {
    JobStatus before = job.getStatus();
    Decision decision = step(job, context);
    if (!decision.actions().contains(new Action.LetGo())) {
      return DeleteControl.noFinalizerRemoval().rescheduleAfter(pause(before, decision, context));
    }
    tokens.forget(new JobModel(job, defaults));
    metrics.forget(job);
    autoscaler.forget(job);
    masks.forget(job);
    return DeleteControl.defaultDelete();
  }

  private Decision step(StreamingJob job, Context<StreamingJob> context) {
    Instant now = Instant.now();
    JobStatus before = job.getStatus();
    JobModel model = new JobModel(job, defaults, name -> savepoint(name, job, context));
    JobPods pods =
        new JobPods(
            client,
            workers,
            tokens,
            model,
            context.getSecondaryResources(StatefulSet.class),
            context.getSecondaryResources(Pod.class));
    Events events = new Events(client, job, now);
    Actions actions = new Actions(client, model, pods, events);

    SavepointRequests savepoints =
        new SavepointRequests(client, context.getSecondaryResources(Savepoint.class));

    pods.replaceStuck(now);
    Observation observed =
        new Observation(
            model.goal(),
            before,
            pods.observe(refusals, before.holds(Condition.READY), now),
            savepoints.names(),
            now,
            message -> masks.mask(job, pods.statefulSets(), message),
            null);
    Decision decision;
    try {
      decision = Handover.carryOut(observed, actions::perform);
    } catch (KubernetesClientException e) {
      if (e.getCode() >= HttpURLConnection.HTTP_FORBIDDEN
          && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND
          && e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        events.warnOnce(
            "ApiError",
            "The API server answers the operator with status "
                + e.getCode()
                + ", so this job's changes wait. Look at admission webhooks and the operator's log.");
      }
      throw e;
    }
    savepoints.report(decision.savepoints(), events);

    if (Events.isNews(before, decision)) {
      events.tell(decision);
      metrics.countStep(decision.status().reason());
    }
    ScaleControls controls =
        new ScaleControls(client, job, decision.status().revision(), pods, events);
    JobStatus status = autoscaler.step(job, decision.status(), controls, now);
    metrics.record(job, status);
    if (Pace.isWorthWriting(before, status, jobs(context))
        && !decision.actions().contains(new Action.LetGo())) {
      context.resourceOperations().serverSideApplyPrimaryStatus(withStatus(job, status));
    }
    return decision;
  }

  private static @Nullable Savepoint savepoint(
      String name, StreamingJob job, Context<StreamingJob> context) {
    var source =
        (InformerEventSource<Savepoint, StreamingJob>)
            context.eventSourceRetriever().getEventSourceFor(Savepoint.class);
    return source.get(new ResourceID(name, job.getMetadata().getNamespace())).orElse(null);
  }

  private Duration pause(JobStatus before, Decision decision, Context<StreamingJob> context) {
    JobStatus after = decision.status();
    if (!after.holds(Condition.RECONCILING)) {
      boolean saving = decision.savepoints().stream().anyMatch(savepoint -> !savepoint.failed());
      return saving && !decision.warning() ? WHILE_WORKING : Pace.whileSettled(jobs(context));
    }
    if (!after.reason().equals(before.reason())) {
      return AFTER_A_STEP;
    }
    return Pace.whileUnsettled(
        decision.warning() ? WHILE_STRUGGLING : WHILE_WORKING, metrics.unsettledJobs());
  }

  private static int jobs(Context<StreamingJob> context) {
    return (int) context.getPrimaryCache().keys().count();
  }

  /** The UID keeps it from landing on a later job of the same name. */
  private static StreamingJob withStatus(StreamingJob job, JobStatus status) {
    StreamingJob patch = new StreamingJob();
    patch.setMetadata(
        new ObjectMetaBuilder()
            .withName(job.getMetadata().getName())
            .withNamespace(job.getMetadata().getNamespace())
            .withUid(job.getMetadata().getUid())
            .build());
    patch.setStatus(status);
    return patch;
  }

  private static <T extends HasMetadata> EventSource<T, StreamingJob> watch(
      Class<T> type, EventSourceContext<StreamingJob> context) {
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(type, StreamingJob.class)
            .withNamespacesInheritedFromController()
            .withItemStore(Caches.slim())
            .withInformerListLimit(Caches.PAGE)
            .withLabelSelector(Names.REVISION_LABEL)
            .withSecondaryToPrimaryMapper(JobReconciler::jobOf)
            .build(),
        context);
  }

  private static Set<ResourceID> jobOf(HasMetadata object) {
    String name = object.getMetadata().getAnnotations().get(Names.JOB_ANNOTATION);
    return name == null
        ? Set.of()
        : Set.of(new ResourceID(name, object.getMetadata().getNamespace()));
  }
}

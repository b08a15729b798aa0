from itertools import product

import pytest

import vfxrender
from vfxrender.job.frame_sets import Draft, frame_sets_of
from vfxrender.job.plan import Machine, cut_at_shots, cut_for_cluster, fills_the_cores, plan_of, tasks_for
from vfxrender.job.targets import targets_of

CPU, GPU = Machine(2, draws_on_cpu=True), Machine(16, draws_on_cpu=False)
MACHINES = [Machine(cores, on_cpu) for cores in range(1, 65) for on_cpu in (True, False)]
MEADOW = {"objects": {"field": {"mesh": "plane", "effects": ["grass"]}}}
BOX = {"duration": 4, "objects": {"it": {"mesh": "box"}}}
TITLE = {"layers": {"title": {"text": "Hi"}}}


def clip(output="a.mp4", frames=None, **keys):
    """Gives a scene and its first frame set."""
    scene = vfxrender.load({"size": "720p", "fps": 30, "output": output} | keys)
    return scene, frame_sets_of([Draft(target, []) for target in targets_of(scene, frames=frames)])[0]


def shots(*frames, fade=0, **keys):
    """Gives a clip of shots of these lengths, with a fade of `fade` frames into the last."""
    entries = [{"duration": count / 30} for count in frames]
    entries[-1] |= {"transition": {"fade": {"duration": fade / 30}}} if fade else {}
    return clip(shots=entries, **keys)


def dealt(tasks):
    return [segment for task in tasks for queue in task.queues for segment in queue]


def lengths(segments):
    return [len(segment.frames) for segment in segments]


def assert_covers(segments, frame_set):
    ends = [frame_set.frames.start, *(segment.frames.stop for segment in segments)]
    assert [segment.frames for segment in segments] == list(map(range, ends, ends[1:]))
    assert ends[-1] == frame_set.frames.stop
    assert min(lengths(segments)) >= min(4 if frame_set.streams else 1, len(frame_set.frames))


@pytest.mark.parametrize(
    "make",
    [
        lambda: clip(duration=0.1),
        lambda: clip(duration=60),
        lambda: clip("a.webm", duration=9, frames=(7, 250)),
        lambda: clip("a.gif", duration=1),
        lambda: clip("a.png"),
        lambda: shots(1, 400, 3, 130, fade=2),
        lambda: clip(size="32x32", shots=[{"duration": 1}, {"duration": 0.1} | MEADOW], loop="pingpong"),
    ],
    ids=["brief", "long", "part", "gif", "still", "shots", "uneven"],
)
def test_every_machine_gets_each_frame_once_and_is_not_overloaded(make):
    scene, frame_set = make()
    for machine, jobs in product(MACHINES, (None, 1, 7)):
        plan = plan_of(scene, frame_set, machine, jobs)
        assert_covers(plan.segments, frame_set)
        assert dealt(plan.tasks) == plan.segments and all(all(task.queues) and task.queues for task in plan.tasks)
        assert 1 <= plan.processes <= (jobs or min(machine.cores, 4 if machine.draws_on_cpu else 8))
        assert sum(len(task.queues) for task in plan.tasks) <= max(machine.cores, jobs or 1)
        assert all(segment.threads <= 16 for segment in plan.segments)
        assert plan == plan_of(scene, frame_set, machine, jobs)
    for machine in MACHINES:
        segments = cut_at_shots(scene, frame_set, machine)
        assert_covers(segments, frame_set)
        for some in (segments, segments[1::2], []):
            assert dealt(tasks_for(some, scene, frame_set, machine)) == some


@pytest.mark.parametrize(
    ("keys", "machine", "tasks", "threads"),
    [
        ({"duration": 4}, CPU, [(2, 1)], 2),
        ({"duration": 40}, CPU, [(2, 1)], 2),
        ({"duration": 4, "output": "a.webm"}, CPU, [(2, 1)], 2),
        ({"duration": 4, "output": "a.gif"}, CPU, [(1, 1)] * 2, 1),
        ({"duration": 4}, Machine(1, True), [(1, 1)], 1),
        ({"duration": 4}, Machine(64, True), [(4, 1)], 16),
        ({"duration": 0.2}, CPU, [(1, 1)], 2),
        ({"duration": 40, "size": "160x90"}, CPU, [(1, 1)], 2),
        ({"duration": 4, "size": "160x90"} | MEADOW, CPU, [(2, 1)], 2),
        ({"panes": [{}, {}]}, CPU, [(2, 1)], 2),
        ({"shots": [{}, {}]}, CPU, [(1, 1)] * 2, 1),
        ({"shots": [BOX] * 2}, CPU, [(2, 1)], 1),
        ({"shots": [BOX] * 2, "size": "640x360"}, CPU, [(1, 1)] * 2, 1),
        ({"shots": [BOX, TITLE | {"duration": 4}]}, CPU, [(1, 1)] * 2, 1),
        ({"panes": [{}, {"shots": [{}, {}]}]}, CPU, [(1, 1)] * 2, 1),
        ({"output": "a.png"}, Machine(16, True), [(1, 1)], 16),
        ({"duration": 4}, GPU, [(1, 1)], 0),
        ({"duration": 4} | MEADOW, GPU, [(1, 1)], 0),
        ({"duration": 4} | TITLE, GPU, [(4, 1)], 0),
        ({"duration": 4, "motion_blur": 0.5}, GPU, [(4, 1)], 0),
        ({"duration": 4} | TITLE, Machine(2, False), [(1, 1)], 0),
        ({"duration": 4, "size": "160x90"} | TITLE, GPU, [(1, 1)], 0),
        ({"duration": 12} | TITLE, GPU, [(1, 1)] * 4, 5),
        ({"shots": [TITLE] * 9}, GPU, [(1, 1)] * 8, 7),
        ({"duration": 12}, GPU, [(1, 3)], 7),
        ({"duration": 12, "output": "a.webm"}, GPU, [(1, 6)], 4),
        ({"duration": 60}, GPU, [(1, 2)] * 4, 3),
        ({"duration": 60, "output": "a.gif"}, GPU, [(1, 1)] * 4, 5),
    ],
)
def test_the_default_suits_the_machine(keys, machine, tasks, threads):
    """`tasks` has the processes and the encoders of each."""
    plan = plan_of(*clip(**keys), machine)
    assert [(task.processes, len(task.queues)) for task in plan.tasks] == tasks
    assert {segment.threads for segment in plan.segments} == {threads}


def test_the_driver_needs_no_threads_only_while_every_core_takes_turns():
    video, gif, still = (plan_of(*clip(name), CPU) for name in ("a.mp4", "a.gif", "a.png"))
    assert fills_the_cores([video], 2) and fills_the_cores([video, still], 2)
    assert not any(fills_the_cores(plans, 2) for plans in ([gif], [still], [video, gif]))
    assert not fills_the_cores([plan_of(*clip(), Machine(8, True))], 8)


def test_a_costly_shot_is_shared_out():
    light_then_heavy = clip(size="32x32", shots=[{"duration": 2}, {"duration": 2} | MEADOW])
    assert [(task.processes, lengths(dealt([task]))) for task in plan_of(*light_then_heavy, CPU).tasks] == [
        (2, [60, 60])
    ]


def test_cuts_fall_on_shots_and_transitions():
    assert lengths(cut_at_shots(*shots(30, 50, 300, fade=10), CPU)) == [30, 40, 10, 97, 96, 97]
    assert lengths(cut_at_shots(*shots(30, 50, 40, fade=10, frames=(20, 74)), CPU)) == [10, 40, 5]
    assert lengths(cut_at_shots(*shots(30, 2, 30, 1), CPU)) == [30, 33]
    assert lengths(cut_at_shots(*shots(30, 2, 30, 1, output="a.gif"), CPU)) == [30, 2, 30, 1]
    assert lengths(cut_at_shots(*shots(20, 40, loop="pingpong"), CPU)) == [10, 41, 9]
    looped = [{"duration": 1, "transition": {"fade": {"duration": 0.2}}}, {"duration": 1}]
    assert lengths(cut_at_shots(*clip(shots=looped, loop=True), CPU)) == [6, 24, 24]


@pytest.mark.parametrize("machine", [CPU, GPU])
def test_an_edit_leaves_the_segments_of_other_shots_alone(machine):
    before, after = (cut_at_shots(*shots(first, 250, 40), machine)[-4:] for first in (10, 2000))
    assert [(len(one.frames), one.threads) for one in before] == [(len(one.frames), one.threads) for one in after]


def test_processes_take_turns_at_a_lone_segment_and_share_out_many():
    scene, frame_set = shots(100, 20, 30, 50)
    segments = cut_at_shots(scene, frame_set, CPU)
    assert [task.processes for task in tasks_for(segments[:1], scene, frame_set, CPU)] == [2]
    assert [lengths(dealt([task])) for task in tasks_for(segments, scene, frame_set, CPU)] == [[100], [20, 30, 50]]


def test_a_long_clip_is_cut_so_that_it_can_be_resumed_and_a_cluster_keeps_busy():
    assert [(len(one.frames), one.is_whole) for one in plan_of(*clip(duration=8), CPU).segments] == [(240, True)]
    assert lengths(plan_of(*clip(duration=20), CPU).segments) == [200] * 3
    assert [len(cut_for_cluster(*clip(duration=40), CPU, slots)) for slots in (2, 4, 8, 100)] == [10, 20, 40, 40]

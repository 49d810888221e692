# TRY: python3 -c 'import torch, triton' || exit 77; rm -f torch.json; python3 with_torch.py > plain.txt && bin/launchcheck-run --profile=torch.json -- python3 with_torch.py | cmp - plain.txt && cat plain.txt && grep -c '"symbol"' torch.json && grep -c '"double"' torch.json
# NOT: launchcheck
# SEE: ^\d\d+\n[12]$
import torch
import triton
import triton.language as tl


@triton.jit
def double(values, count, WIDTH: tl.constexpr):
    offsets = tl.program_id(0) * WIDTH + tl.arange(0, WIDTH)
    tl.store(values + offsets, tl.load(values + offsets, offsets < count) * 2, offsets < count)


torch.manual_seed(0)
torch.backends.cudnn.deterministic = True
layers = torch.nn.Conv2d(3, 8, 3), torch.nn.ReLU(), torch.nn.Flatten(), torch.nn.Linear(8 * 14 * 14, 10)
model = torch.nn.Sequential(*layers).cuda()
optimizer = torch.optim.Adam(model.parameters())
images, labels = torch.randn(64, 3, 16, 16, device="cuda"), torch.randint(10, (64,), device="cuda")
for _ in range(5):
    optimizer.zero_grad()
    loss = torch.nn.functional.cross_entropy(model(images), labels)
    loss.backward()
    optimizer.step()
    print(loss.item().hex())

values = torch.arange(1000.0, device="cuda")
double[(8,)](values, 1000, WIDTH=128)
print(values.sum().item())

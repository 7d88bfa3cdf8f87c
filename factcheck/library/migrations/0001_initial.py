import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('claims', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], default='queued', max_length=8)),
                ('priority', models.PositiveSmallIntegerField(choices=[(0, 'Person'), (10, 'Bulk'), (20, 'Background')], default=10)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('lease_token', models.CharField(blank=True, max_length=32)),
                ('error', models.TextField(blank=True)),
                ('fingerprint', models.CharField(blank=True, max_length=16)),
                ('searched_at', models.DateTimeField(null=True)),
                ('withdrawn', models.BooleanField(default=False)),
                ('claim', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='entry', to='claims.claim')),
                ('evidence', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='entry', to='claims.evidence')),
            ],
        ),
        migrations.CreateModel(
            name='PictureVector',
            fields=[
                ('image', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='claims.image')),
                ('version', models.CharField(max_length=16)),
                ('data', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Capture',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.TextField()),
                ('file', models.CharField(max_length=100)),
                ('published_on', models.DateField(null=True)),
                ('fetched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('claim', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='captures', to='claims.claim')),
                ('evidence', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='captures', to='claims.evidence')),
            ],
        ),
        migrations.CreateModel(
            name='Encoded',
            fields=[
                ('entry', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='encoded', serialize=False, to='library.entry')),
                ('version', models.CharField(max_length=16)),
                ('revision', models.BigIntegerField(db_index=True)),
                ('data', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Match',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('score', models.FloatField()),
                ('confident', models.BooleanField()),
                ('same_photo', models.BooleanField()),
                ('similar_picture', models.BooleanField()),
                ('wording', models.CharField(blank=True, max_length=8)),
                ('passage', models.TextField(blank=True)),
                ('entry', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='library.entry')),
                ('other', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='matched_by', to='library.entry')),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('file', 'File'), ('link', 'Link'), ('feed', 'Feed')], max_length=4)),
                ('name', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('read_at', models.DateTimeField(null=True)),
                ('added', models.PositiveIntegerField(default=0)),
                ('known', models.PositiveIntegerField(default=0)),
                ('bad', models.PositiveIntegerField(default=0)),
                ('problems', models.JSONField(default=list)),
                ('error', models.TextField(blank=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='claims.job')),
            ],
        ),
        migrations.AddField(
            model_name='entry',
            name='source',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='library.source'),
        ),
        migrations.CreateModel(
            name='Story',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('count', models.PositiveIntegerField(default=1)),
                ('last_at', models.DateTimeField()),
                ('heat', models.FloatField()),
                ('status', models.CharField(choices=[('new', 'New'), ('checking', 'Being checked'), ('not_checkable', 'Not checkable'), ('closed', 'Closed')], default='new', max_length=13)),
                ('split', models.BooleanField(default=False)),
                ('lead', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.claim')),
                ('owner', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='entry',
            name='story',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='library.story'),
        ),
        migrations.CreateModel(
            name='Verdict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('value', models.CharField(choices=[('true', 'True'), ('mostly_true', 'Mostly true'), ('missing_context', 'Missing context'), ('mostly_false', 'Mostly false'), ('false', 'False'), ('unproven', 'Unproven')], max_length=15)),
                ('wording', models.TextField()),
                ('rationale', models.TextField()),
                ('url', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('claim', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='claims.claim')),
            ],
        ),
        migrations.AddField(
            model_name='story',
            name='verdict',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='library.verdict'),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(models.F('priority'), models.F('id'), models.F('claim'), models.F('due_at'), condition=models.Q(('due_at__isnull', False)), name='entries_to_index'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('claim__isnull', False), ('evidence', None), ('story__isnull', False)), models.Q(('claim', None), ('evidence__isnull', False), ('story', None)), _connector='OR'), name='entry_is_a_claim_in_a_story_or_evidence'),
        ),
        migrations.AddIndex(
            model_name='story',
            index=models.Index(models.F('heat'), models.F('id'), name='stories_by_heat'),
        ),
        migrations.AddConstraint(
            model_name='story',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('status', 'closed'), ('verdict__isnull', False)), models.Q(models.Q(('status', 'closed'), _negated=True), ('verdict__isnull', True)), _connector='OR'), name='story_is_closed_by_a_verdict'),
        ),
    ]
